// A scan's results, which src/output/report/page.cc embeds in its report.

import { byId } from "../app/dom.js";

/** @import {Box, CameraEvent, Zone} from "../app/source.js" */
/**
 * @typedef {{name: string, camera: string, picture: boolean, skipped: boolean, start_time: ?string,
 *   scanned: [number, number][], asked: number[]}} ScannedFile
 * @typedef {{file: string, reason: string}} Problem
 * @typedef {{camera: string, medium: string, started_from: ?string, trained: number, refused: number,
 *   open: ?string, analysed: number, taught: number, audit: import("../app/source.js").Audit}} Gate
 * @typedef {{written_s: number, groups: import("../app/groups.js").Group[], files: ScannedFile[],
 *   events: CameraEvent[], cameras: {name: string, view: string, zones: Zone[]}[],
 *   scenery: {camera: string, label: string, bbox: Box}[],
 *   text: {found: string, details: string, cost: string, misses: string, pictures: string,
 *     recall: string, gate: string, unfinished: string},
 *   summary: {state: string, teacher: string, looked_for: string, seconds: Record<string, number>,
 *     gate: {recall: ?number, cameras: Gate[]},
 *     files: {failed: Problem[], warnings: Problem[]}}}} Results
 */

/** @type {Results} */
export const results = JSON.parse(byId("results").textContent);

for (const [index, event] of results.events.entries()) {
  event.id = index;
  // An event gets its snapshot when it ends.
  event.open = results.summary.state === "running" && !event.snapshot;
}

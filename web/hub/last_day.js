// A camera's last 24 hours: watched time, sleep periods, blind time and events.

import { fill, part } from "../app/dom.js";
import { DAY_MS, formatLength, formatTime, lengthOf, now } from "../app/format.js";

/** @import {Timeline} from "../app/timeline.js" */
/** @import {Camera, HubPage} from "./api.js" */

/** @param {{start_time?: string, end_time?: string}} period */
function spanOf({ start_time = "", end_time = "" }) {
  return { from: Date.parse(start_time), to: Date.parse(end_time) };
}

/**
 * @param {import("../app/source.js").Period} period
 * @param {string} className
 * @param {string} state
 */
function barOf(period, className, state) {
  const title = `${state} from ${formatTime(period.start_time)}, for ${formatLength(lengthOf(period))}`;
  return { className, title, ...spanOf(period) };
}

/**
 * @param {HTMLElement} strip
 * @param {Timeline} timeline
 * @param {Camera} camera
 * @param {?HubPage} history
 */
export function showLastDay(strip, timeline, camera, history) {
  strip.hidden = !camera.first_seen;
  if (!camera.first_seen) return;
  const end = now();
  const start = Math.min(end - 1, Math.max(end - DAY_MS, Date.parse(camera.first_seen)));
  Object.assign(timeline, { start, end });
  const blind = camera.blind
    .map((gap) => barOf(gap, "gap", "Blind"))
    .filter(({ to }) => to > start);
  timeline.showPeriods([...camera.asleep.map((nap) => barOf(nap, "nap", "Asleep")), ...blind]);
  timeline.showEvents(
    (history?.events ?? []).filter((event) => !event.possible && spanOf(event).to >= start),
    spanOf,
  );

  let blindMs = 0;
  for (const { from, to } of blind) {
    blindMs += (timeline.shareAt(to) - timeline.shareAt(from)) * (end - start);
  }
  // The notes explain empty stretches, so that they are not mistaken for time without events.
  const oldest = history?.more ? history.events.at(-1) : undefined;
  const notes = [
    ...(camera.asleep_s > 0 ? [`asleep for ${formatLength(1000 * camera.asleep_s)}`] : []),
    ...(blindMs > 0 ? [`blind for ${formatLength(blindMs)}`] : []),
    ...(blindMs + camera.asleep_s > 0 ? [] : ["watched throughout"]),
    ...(oldest && spanOf(oldest).from > start
      ? [`events marked from ${formatTime(oldest.start_time)}`]
      : []),
  ];
  fill(part(strip, ".from"), `${formatLength(end - start)} ago`);
  fill(part(strip, ".watched-time"), notes.join(" · "));
}

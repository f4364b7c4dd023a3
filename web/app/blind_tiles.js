// Blind time, in its place among the cards of events.

import { fill, make } from "./dom.js";
import { count, formatLength, formatTime, lengthOf } from "./format.js";

/** @import {CameraEvent, Period} from "./source.js" */

// With more lines, a tile would be taller than the cards beside it.
const MOST_LINES = 4;

/**
 * Merges blind periods with no event between them, or those of 200 cameras would bury the events.
 * @param {CameraEvent[]} events  Newest first, if there are any blind periods.
 * @param {Period[]} blind
 * @returns {(CameraEvent | Period[])[]}
 */
export function interleaveBlind(events, blind) {
  if (blind.length === 0) return events;
  /** @param {CameraEvent | Period} item */
  const timeOf = (item) => Date.parse("id" in item ? (item.start_time ?? "") : item.end_time);
  /** @type {(CameraEvent | Period[])[]} */
  const entries = [];
  for (const item of [...events, ...blind].sort((a, b) => timeOf(b) - timeOf(a))) {
    const last = entries.at(-1);
    if ("id" in item) entries.push(item);
    else if (Array.isArray(last)) last.push(item);
    else entries.push([item]);
  }
  return entries;
}

/**
 * @param {HTMLElement} tile
 * @param {Period[]} periods
 */
export function showBlindTile(tile, periods) {
  const lines = periods
    .toSorted((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, MOST_LINES)
    .map((period) =>
      make("li", {}, [
        make("b", {}, [period.camera]),
        ` for ${formatLength(lengthOf(period))}, from ${formatTime(period.start_time)}`,
      ]),
    );
  const rest = periods.length - lines.length;
  if (rest > 0) lines.push(make("li", {}, [`and ${count(rest, "shorter break")}`]));
  fill(
    tile,
    make("b", {}, ["Blind"]),
    make("ul", {}, lines),
    make("span", { className: "legend" }, ["Anything may have happened in this time."]),
  );
}

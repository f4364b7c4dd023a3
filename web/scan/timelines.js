// Each camera's files on a timeline, with an axis beneath it.

import { byId, make } from "../app/dom.js";
import { DAY_MS, formatOffset } from "../app/format.js";
import { store } from "../app/store.js";
import { Timeline } from "../app/timeline.js";
import { results } from "./results.js";

/** @import {CameraEvent} from "../app/source.js" */
/** @import {ScannedFile} from "./results.js" */

// Each timeline may have thousands of elements, so more would slow the page.
const MOST_TIMELINES = 40;
const DAY_S = DAY_MS / 1000;
const AXIS_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200];
// More labels would run into each other, and one that starts later along the axis would be cut off.
const MOST_AXIS_LABELS = 8;
const LAST_LABEL_SHARE = 0.93;

const filesByCamera = Map.groupBy(results.files, (file) => file.camera);
/** @type {Map<string, ReturnType<typeof makeRow>>} */
const rows = new Map();

/**
 * @param {Timeline} timeline
 * @param {(seconds: number, step: number) => string} caption
 */
function makeAxis(timeline, caption) {
  const least = (timeline.end - timeline.start) / MOST_AXIS_LABELS;
  const step = AXIS_STEPS_S.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY_S) * DAY_S;
  const axis = make("div", { className: "axis" });
  const first = Math.ceil(timeline.start / step) * step;
  for (let seconds = first; timeline.shareAt(seconds) < LAST_LABEL_SHARE; seconds += step) {
    const label = axis.appendChild(make("span", {}, [caption(seconds, step)]));
    label.style.left = `${100 * timeline.shareAt(seconds)}%`;
  }
  return axis;
}

/**
 * Reads a camera's clock as if it were UTC, so that it is never moved to the reader's zone.
 * @param {string} time
 */
function parseClock(time) {
  return Date.parse(`${time.replace("Z", "")}Z`) / 1000;
}

/**
 * @param {number} seconds
 * @param {number} step
 */
function formatClock(seconds, step) {
  const clock = new Date(seconds * 1000).toISOString();
  return seconds % DAY_S === 0 ? clock.slice(0, 10) : clock.slice(11, step < 60 ? 19 : 16);
}

/**
 * Places one camera's files by the clock if all have one, and otherwise end to end. A picture
 * counts as one second.
 * @param {ScannedFile[]} files
 */
function makeRow(files) {
  const byClock = files.every((file) => file.start_time);
  /** @type {Map<string, number>} */
  const origins = new Map();
  const periods = [];
  const ticks = [];
  let [start, end] = [Infinity, 0];
  for (const file of files) {
    const origin = byClock ? parseClock(file.start_time ?? "") : end;
    origins.set(file.name, origin);
    const className = file.skipped ? "skipped" : "scanned";
    for (const span of file.scanned) {
      const [from, to] = [origin + span[0], origin + (file.picture ? 1 : span[1])];
      periods.push({ className, title: file.name, from, to });
      start = Math.min(start, from);
      end = Math.max(end, to);
    }
    for (const seconds of file.asked) ticks.push(origin + seconds);
  }
  const track = make("div", { className: "track unscanned" });
  const timeline = Object.assign(new Timeline(track), { start, end: Math.max(end, start + 1) });
  timeline.showPeriods(periods);
  timeline.showTicks(ticks);

  /** @param {number} seconds */
  const formatPicture = (seconds) => `picture ${seconds + 1}`;
  const formatPosition = files.every((file) => file.picture) ? formatPicture : formatOffset;
  const axis = makeAxis(timeline, byClock ? formatClock : formatPosition);
  const joined = byClock || files.length === 1 ? "" : ` (${files.length} files, end to end)`;
  /** @param {CameraEvent} event */
  const spanOf = ({ file, start_s, end_s }) => {
    const origin = origins.get(file) ?? 0;
    return { from: origin + start_s, to: origin + end_s };
  };
  return { element: make("div", {}, [files[0].camera + joined, track, axis]), timeline, spanOf };
}

export function renderTimelines() {
  const { filter, listed } = store;
  const events = Map.groupBy(listed, (event) => event.camera);
  const cameras = [...filesByCamera].filter(([name]) => !filter.camera || name === filter.camera);
  const others = cameras.length - MOST_TIMELINES;
  byId("timelines").replaceChildren(
    ...cameras.slice(0, MOST_TIMELINES).map(([name, files]) => {
      const row = rows.get(name) ?? makeRow(files);
      rows.set(name, row);
      row.timeline.showEvents(events.get(name) ?? [], row.spanOf, listed);
      return row.element;
    }),
    others > 0 ? `To see one of the other ${others} cameras, choose it below.` : "",
  );
}

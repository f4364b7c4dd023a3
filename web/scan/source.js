// The source that reads events from the results embedded in the page.

import { formatOffset, tally } from "../app/format.js";
import { results } from "./results.js";

/** @import {Box, CameraEvent, Filter, Source} from "../app/source.js" */

// Like the headline, every count covers only the events in events.json.
const confirmed = results.events.filter((event) => !event.possible);
const choices = {
  cameras: results.cameras.map(({ name }) => name),
  labels: tally(confirmed.flatMap((event) => event.labels)),
  zones: tally(confirmed.flatMap((event) => event.zones ?? [])),
  still: results.events.some((event) => event.still || event.repeats),
};

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

/**
 * @param {CameraEvent} event
 * @param {Filter} filter
 */
function passes(event, { camera, labels, zone, area, hideStill }) {
  return (
    (!camera || event.camera === camera) &&
    (!zone || event.zones?.includes(zone)) &&
    (labels.length === 0 || event.labels.some((label) => labels.includes(label))) &&
    (!area || event.places?.some((place) => overlap(place, area))) &&
    !(hideStill && (event.still || event.repeats))
  );
}

/** @type {Source} */
export const embeddedSource = {
  mode: "scan",
  possible: "apart",
  choices: () => choices,
  page: async (filter) => ({
    events: results.events.filter((event) => passes(event, filter)),
    more: false,
    blind: [],
    totals: { confirmed: confirmed.length, possible: results.events.length - confirmed.length },
  }),
  describeOrigin: ({ file }) => file,
  describeTime({ start_time, start_s, end_s, picture }) {
    // A camera's clock is shown as it reads, never moved to the reader's zone.
    const zone = start_time?.endsWith("Z") ? " UTC" : "";
    const clock = start_time ? [start_time.slice(0, 19).replace("T", " ") + zone] : [];
    if (picture) return clock;
    const length = Math.max(1, Math.round(end_s - start_s));
    const duration = length < 60 ? `${length} s` : formatOffset(length);
    return [...clock, `at ${formatOffset(start_s)}`, `for ${duration}`];
  },
  explainNoClip: () => "",
};

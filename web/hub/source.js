// The source that reads events from a hub's API.

import { formatLength, formatTime } from "../app/format.js";
import { getEvents, knownCameras } from "./api.js";

// Each poll fetches the page again, so it is small.
const EVENTS_PER_PAGE = 24;

/** @type {import("../app/source.js").Source} */
export const apiSource = {
  mode: "hub",
  possible: "hidden",
  choices: () => ({
    cameras: knownCameras().map(({ name }) => name),
    labels: [],
    zones: [],
    still: false,
  }),
  async page({ camera, cursors }) {
    const newer = cursors.at(-1);
    const page = await getEvents({ camera, limit: EVENTS_PER_PAGE, before: newer?.id });
    const oldest = page.more ? page.events.at(-1) : undefined;
    const from = oldest ? Date.parse(oldest.start_time) : -Infinity;
    const to = newer?.start_time ? Date.parse(newer.start_time) : Infinity;
    const blind = page.blind.filter(
      ({ end_time }) => Date.parse(end_time) > from && Date.parse(end_time) <= to,
    );
    return { ...page, blind };
  },
  describeOrigin: ({ camera }) => camera,
  describeTime: ({ start_time = "", start_s, end_s, open }) => [
    formatTime(start_time),
    formatLength(1000 * (end_s - start_s)) + (open ? " so far" : ""),
  ],
  explainNoClip: ({ open }) =>
    open
      ? "No clip yet: one is cut soon after the event ends."
      : "No clip yet. It may still be on its way, or was not recorded or kept.",
};

// How labels and events are named and coloured, wherever they appear.

import { make } from "./dom.js";
import { formatLength, formatTime, lengthOf } from "./words.js";

/** @import {Visit} from "./api.js" */

// The groups of labels match those in src/vision/types/labels.cc.
const KINDS = Object.entries({
  person: "person",
  vehicle: "vehicle bicycle car motorcycle airplane bus train truck boat",
  animal: "animal bird cat dog horse sheep cow elephant bear zebra giraffe",
});

/** @param {string} label */
export function kindOf(label = "") {
  return (
    KINDS.find(([, labels]) => labels.split(" ").includes(label.toLowerCase()))?.[0] ?? "other"
  );
}

/** @param {string} label */
export function dot(label) {
  return make("i", { className: `dot ${kindOf(label)}` });
}

/** @param {Visit} visit */
export function title(visit) {
  const badges = [
    ...(visit.possible ? ["possible"] : []),
    ...(visit.still ? ["never moved"] : []),
    ...(visit.zones ?? []),
    ...(visit.vanished ?? []).map((label) => `${label} left`),
  ];
  return [
    dot(visit.labels[0]),
    make("b", {}, [visit.labels.join(", ")]),
    ...(visit.open ? [make("span", { className: "badge open live" }, ["going on"])] : []),
    ...badges.map((badge) => make("span", { className: "badge" }, [badge])),
  ];
}

/** @param {string} text */
function unbroken(text) {
  return text.replaceAll(" ", "\u00a0");
}

/** @param {Visit} visit */
export function describeVisit(visit) {
  return [
    visit.camera,
    unbroken(formatTime(visit.start_time)),
    unbroken(formatLength(lengthOf(visit)) + (visit.open ? " so far" : "")),
  ].join(" · ");
}

/**
 * The hub replaces an event's picture under the same path, so the address changes with the event.
 * @param {Visit} visit
 */
export function snapshotOf(visit) {
  const stage = visit.clip ? "cut" : visit.open ? "open" : "over";
  return visit.snapshot ? `${visit.snapshot}?v=${stage}-${visit.score}` : "";
}

// An event in words, for its card, its mark on a timeline and the player.

import { make } from "./dom.js";
import { dot } from "./groups.js";
import { store } from "./store.js";

/** @import {CameraEvent} from "./source.js" */

/** @param {CameraEvent} event */
export function makeTitle(event) {
  const badges = [
    ...(event.possible ? ["possible"] : []),
    ...(event.still ? ["never moved"] : []),
    ...(event.repeats ? ["keeps repeating"] : []),
    ...(event.runs_on ? ["runs into the next file"] : []),
    ...(event.zones ?? []),
    ...(event.vanished ?? []).map((label) => `${label} left`),
  ];
  return [
    dot(event.labels[0]),
    make("b", {}, [event.labels.join(", ")]),
    ...(event.open ? [make("span", { className: "badge open live" }, ["going on"])] : []),
    ...badges.map((badge) => make("span", { className: "badge" }, [badge])),
  ];
}

/**
 * Gives an event's time and score. A line can break only between the parts, or after a date.
 * @param {CameraEvent} event
 */
export function describeEvent(event) {
  return [...store.source.describeTime(event), `${Math.round(event.score * 100)}% sure`]
    .map((text) => text.replace(/(?<![\d,]) | (?!\d)/g, "\u00a0"))
    .join(" · ");
}

// A camera's last 24 hours: watched time, sleep periods, blind time and events.

import { now } from "./api.js";
import { fill, keepChildren, make, part } from "./dom.js";
import { describeVisit, kindOf } from "./labels.js";
import { play } from "./player.js";
import { DAY_MS, formatLength, formatTime, lengthOf } from "./words.js";

/** @import {Camera, Page} from "./api.js" */
/**
 * @typedef {{key: string, className: string, title: string, start_time: string, end_time: string,
 *   onclick?: () => void}} Piece
 */

/**
 * @param {HTMLElement} strip
 * @param {Camera} camera
 * @param {?Page} history
 */
export function showStrip(strip, camera, history) {
  strip.hidden = !camera.first_seen;
  if (!camera.first_seen) return;
  const end = now();
  const start = Math.min(end - 1, Math.max(end - DAY_MS, Date.parse(camera.first_seen)));
  /** @param {string} time */
  const shareAt = (time) => Math.min(1, Math.max(0, (Date.parse(time) - start) / (end - start)));
  const visits = (history?.visits ?? []).filter(
    (visit) => !visit.possible && Date.parse(visit.end_time) >= start,
  );
  const blind = camera.blind.filter((stretch) => Date.parse(stretch.end_time) > start);

  /** @type {Piece[]} */
  const pieces = [
    ...camera.asleep.map((nap) => ({
      ...nap,
      key: `nap ${nap.start_time}`,
      className: "nap",
      title: `Asleep from ${formatTime(nap.start_time)}, for ${formatLength(lengthOf(nap))}`,
    })),
    ...blind.map((stretch) => ({
      ...stretch,
      key: stretch.start_time,
      className: "gap",
      title: `Blind from ${formatTime(stretch.start_time)}, for ${formatLength(lengthOf(stretch))}`,
    })),
    ...visits.map((visit) => ({
      ...visit,
      key: String(visit.id),
      className: `mark ${kindOf(visit.labels[0])}${visit.still ? " minor" : ""}`,
      title: `${visit.labels.join(", ")} · ${describeVisit(visit)}`,
      onclick: () => play(visit, visits),
    })),
  ];
  keepChildren(part(strip, ".track"), pieces, {
    key: (piece) => piece.key,
    // The keyboard reaches the same events in the list.
    create: (piece) =>
      piece.onclick ? make("button", { type: "button", tabIndex: -1 }) : make("div"),
    update: (element, { className, title, onclick, start_time, end_time }) => {
      Object.assign(element, { className, title, onclick });
      element.style.left = `min(${100 * shareAt(start_time)}%, 100% - 4px)`;
      element.style.width = `${100 * (shareAt(end_time) - shareAt(start_time))}%`;
    },
  });

  let blindMs = 0;
  for (const stretch of blind) {
    blindMs += (shareAt(stretch.end_time) - shareAt(stretch.start_time)) * (end - start);
  }
  // The notes explain empty stretches, so that they are not mistaken for time without events.
  const oldest = history?.more ? history.visits.at(-1) : undefined;
  const notes = [
    ...(camera.asleep_s > 0 ? [`asleep for ${formatLength(1000 * camera.asleep_s)}`] : []),
    ...(blindMs > 0 ? [`blind for ${formatLength(blindMs)}`] : []),
    ...(blindMs + camera.asleep_s > 0 ? [] : ["watched throughout"]),
    ...(oldest && shareAt(oldest.start_time) > 0
      ? [`events marked from ${formatTime(oldest.start_time)}`]
      : []),
  ];
  fill(part(strip, ".from"), `${formatLength(end - start)} ago`);
  fill(part(strip, ".watched-time"), notes.join(" · "));
  fill(part(strip, ".to"), "now");
}

// What a camera's card says. It claims no more than the hub knows.

import { aside, make } from "../app/dom.js";
import {
  count,
  formatBytes,
  formatLength,
  formatShare,
  formatTime,
  sentence,
} from "../app/format.js";
import { dot } from "../app/groups.js";
import { describeRadio, describeSleep } from "./wake.js";

/** @import {Camera} from "./api.js" */

// As in a scan's summary, a miss bound above this is not shown.
const LOOSEST_BOUND = 0.5;
// Every frame waits a little for its response, so a shorter lag is not shown.
const LEAST_LAG_S = 1;
const MODES = { learning: "Learning", filtering: "Filtering", motion: "Motion only", off: "Off" };

/** @param {Camera} camera */
function describeNow({ online, occupancy, active }) {
  const terms = Object.entries(occupancy ?? {});
  const present = terms.filter(([term, there]) => there || active?.[term]);
  if (!online || terms.length === 0 || terms.some(([, there]) => there === null)) {
    return ["Not known"];
  }
  if (present.length === 0) return [`No ${terms.map(([term]) => term).join(" or ")} seen`];
  return present.map(([term, there]) => {
    const visiting = there ? " in view" : " just now";
    return make("span", { className: "present" }, [
      dot(term),
      make("b", {}, [term]),
      active?.[term] ? visiting : " in view, at rest",
    ]);
  });
}

/** @param {Camera} camera */
function describeGate({ online, gate }) {
  if (!online) return [];
  const trained = gate.trained > 0 ? ` Trained ${count(gate.trained, "time")}.` : "";
  return [make("b", {}, [MODES[gate.mode]]), aside(sentence(gate.why) + trained)];
}

/** @param {Camera} camera */
function describeSavings({ saved, frames, bytes, since }) {
  if (typeof saved?.calls !== "number") return [];
  /** @param {number} share */
  const figure = (share) => make("b", {}, [formatShare(share, Math.floor)]);
  return [
    figure(saved.calls),
    " of calls",
    ...(saved.bytes === null ? [] : [", ", figure(saved.bytes), " of bytes"]),
    aside(
      `Since ${formatTime(since)}: ${count(frames.taught, "call")} for ` +
        `${count(frames.analysed, "frame")}, and ${formatBytes(bytes.sent)} sent for ` +
        `${formatBytes(bytes.stream)} of video.` +
        (frames.waiting + frames.dropped > 0 ? " Waiting and dropped frames are no saving." : ""),
    ),
  ];
}

/** @param {Camera} camera */
function describeMisses({ audit, frames, wake }) {
  const { skipped, checked, occupied, missed_share, missed_share_bound } = audit;
  if (frames.analysed === 0) return [];
  if (checked === 0) {
    const why = skipped === 0 ? "Nothing has been skipped between visits." : "";
    return ["Not known: no audits yet", aside(why)];
  }
  const checks =
    `Of ${count(checked, "skipped frame")} checked at random, ${occupied || "none"} held a ` +
    "new or moving subject.";
  if (missed_share_bound > LOOSEST_BOUND) return ["Not known: too few audits", aside(checks)];
  return [
    make("b", {}, [`At most ${formatShare(missed_share_bound, Math.ceil)}`]),
    ` of the time skipped${wake ? " while awake" : ""} (95% confidence)`,
    aside(
      `${checks} The estimate is ${formatShare(missed_share, Math.ceil)}. ` +
        "Checks cannot rule out a brief visit, or one that the teacher overlooks.",
    ),
  ];
}

/** @param {Camera} camera */
function describeBacklog({ frames, lag_s }) {
  const parts = [
    ...(frames.waiting > 0 ? [`${count(frames.waiting, "frame")} waiting`] : []),
    ...(lag_s >= LEAST_LAG_S ? [`${formatLength(1000 * lag_s)} behind`] : []),
    ...(frames.dropped > 0 ? [`${count(frames.dropped, "frame")} dropped`] : []),
  ];
  return parts.length > 0 ? [parts.join(", ")] : [];
}

/**
 * The content of each row, by its class. A row with nothing to say is empty.
 * @param {Camera} camera
 * @returns {Record<string, (Node | string)[]>}
 */
export function factsOf(camera) {
  return {
    now: describeNow(camera),
    sleep: describeSleep(camera),
    radio: describeRadio(camera),
    gate: describeGate(camera),
    saved: describeSavings(camera),
    misses: describeMisses(camera),
    backlog: describeBacklog(camera),
  };
}

// What a card says of a camera that may sleep, and plots of its presence models.

import { aside, make, makeShape } from "../app/dom.js";
import { count, formatLength, formatShare } from "../app/format.js";

/** @import {Camera, Wake, WakeTag} from "./api.js" */

// The layout of a presence model's plot, in SVG units.
const WIDTH = 300;
const HEIGHT = 84;
const LEFT = 34;
const TOP = 6;
const BOTTOM = 68;
const TICKS_DBM = [-100, -80, -60, -40];

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string} text
 */
function label(x, y, anchor, text) {
  const shape = makeShape("text", { x, y, "text-anchor": anchor });
  shape.append(text);
  return shape;
}

/** @param {WakeTag} tag */
function drawCurve({ name, receiver, curve, wake_chance, rssi_dbm }) {
  const [low, high] = [curve[0][0], curve[curve.length - 1][0]];
  const top = Math.max(0.01, ...curve.map(([, chance]) => chance));
  /** @param {number} dbm */
  const across = (dbm) => LEFT + ((WIDTH - LEFT) * (Math.min(dbm, high) - low)) / (high - low);
  const points = curve.map(([dbm, chance]) => [
    across(dbm),
    BOTTOM - ((BOTTOM - TOP) * chance) / top,
  ]);
  const step = points[1][0] - points[0][0];
  // The first point stands for a tag that is not heard, which never wakes the camera.
  const bands = curve
    .slice(1)
    .filter(([, chance]) => chance > wake_chance)
    .map(([dbm]) => `M${across(dbm) - step / 2} ${TOP}h${step}V${BOTTOM}h${-step}z`);
  const drawing = makeShape("svg", {
    class: "curve",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": `The chance that ${name} is in view, by its signal at ${receiver}`,
  });
  drawing.append(
    makeShape("path", { class: "waking", d: bands.join("") }),
    makeShape("path", { class: "axes", d: `M${LEFT} ${TOP}V${BOTTOM}H${WIDTH}` }),
    makeShape("polyline", { points: points.join(" ") }),
    label(LEFT - 4, TOP + 8, "end", `${Math.round(100 * top)}%`),
    label(LEFT - 4, BOTTOM, "end", "0"),
    ...TICKS_DBM.map((dbm) => label(across(dbm), HEIGHT - 3, "middle", `${dbm}`)),
    label(WIDTH, HEIGHT - 3, "end", "dBm"),
  );
  if (rssi_dbm !== null) {
    drawing.append(
      makeShape("path", { class: "level", d: `M${across(rssi_dbm)} ${TOP}V${BOTTOM}` }),
    );
  }
  return drawing;
}

/** @param {WakeTag} tag */
function describeTag(tag) {
  const heard = tag.rssi_dbm === null ? "not heard" : `${Math.round(tag.rssi_dbm)} dBm`;
  const record = `It foretold ${tag.foretold} of ${count(tag.visits, "visit")} while it was heard.`;
  return make("div", { className: "tag" }, [
    make("b", {}, [tag.name]),
    `, ${heard}${tag.receiver ? ` at ${tag.receiver}` : ""}`,
    ...(tag.learned ? [] : [aside("Not learned yet: the camera stays awake while it is heard.")]),
    ...(tag.curve.length > 0
      ? [drawCurve(tag), aside(`Its chance of being in view, shaded where it wakes. ${record}`)]
      : []),
  ]);
}

/** @param {Wake} wake */
function describeReceivers({ receivers, readings }) {
  const states = receivers.map(({ name, interval_s, silent, slow }) => {
    if (silent) return `${name} is silent`;
    if (interval_s === null) return `${name} is heard from`;
    const rate = interval_s < 1 ? "several times a second" : `every ${Math.round(interval_s)} s`;
    return `${name} reports ${rate}${slow ? ", which is too slow to help" : ""}`;
  });
  const ignored = Object.entries(readings)
    .filter(([fate, number]) => fate !== "taken" && number > 0)
    .map(([fate, number]) => `${number} ${fate}`);
  return [
    ...(states.length > 0 ? [aside(`${states.join("; ")}.`)] : []),
    ...(ignored.length > 0 ? [aside(`Readings ignored: ${ignored.join(", ")}.`)] : []),
  ];
}

/** @param {Camera} camera */
export function describeRadio({ online, wake }) {
  return online && wake ? [...wake.tags.map(describeTag), ...describeReceivers(wake)] : [];
}

/** @param {Camera} camera */
export function describeSleep({ wake, state }) {
  if (!wake || state === "offline" || state === "ended") return [];
  const saved = wake.energy_saved;
  const checks =
    wake.looks > 0
      ? ` Of ${count(wake.looks, "look")} that nothing called for, ${wake.finds || "none"} found one.`
      : "";
  return [
    make("b", {}, [formatShare(Math.abs(saved), saved < 0 ? Math.ceil : Math.floor)]),
    saved < 0 ? " more energy used, by estimate" : " of energy saved, by estimate",
    aside(`${wake.ready ? "" : "It stays awake. "}${wake.why}`),
    ...(wake.asleep_s > 0
      ? [
          aside(
            `Asleep for ${formatLength(1000 * wake.asleep_s)} of ` +
              `${formatLength(1000 * (wake.asleep_s + wake.awake_s))}, in which a subject that ` +
              `does not wake it goes unseen.${checks}`,
          ),
        ]
      : []),
  ];
}

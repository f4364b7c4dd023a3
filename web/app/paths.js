// Subjects and their paths.

import { make, makeShape } from "./dom.js";
import { dot, groupOf } from "./groups.js";

/** @import {CameraEvent, Subject} from "./source.js" */

/** @type {Record<string, string>} */
const DIRECTIONS = {
  left: "to the left",
  right: "to the right",
  up: "upward",
  down: "downward",
  nearer: "coming nearer",
  farther: "going away",
  back: "there and back",
  none: "in one place",
};
// The width of a path's line, as a share of the picture's width.
const LINE_SHARE = 1 / 220;
// Feet below the picture's edge would put the line out of sight.
const LOWEST = 0.975;
// An arrow points along this much of the path's end, in line widths, so that jitter does not turn it.
const ARROW_REACH = 10;

/**
 * Draws where a subject's feet went, with a dot at the start and an arrow at the end.
 * @param {Subject} subject
 * @param {number} width
 * @param {number} height
 */
function drawPath({ label, path }, width, height) {
  const line = LINE_SHARE * width;
  const points = path.map(([, x, y, w, h]) => [
    (x + w / 2) * width,
    Math.min(y + h, LOWEST) * height,
  ]);
  const [endX, endY] = points[points.length - 1];
  const behind = points.findLast(([x, y]) => Math.hypot(endX - x, endY - y) > ARROW_REACH * line);
  const group = makeShape("g", { class: `path ${groupOf(label)}` });
  const stroke = { points: points.join(" "), fill: "none" };
  const mark = { fill: "currentColor", stroke: "#000", "stroke-width": line / 3 };
  group.append(
    makeShape("polyline", { ...stroke, stroke: "#0008", "stroke-width": 1.8 * line }),
    makeShape("polyline", { ...stroke, stroke: "currentColor", "stroke-width": line }),
    makeShape("circle", { ...mark, cx: points[0][0], cy: points[0][1], r: 1.6 * line }),
  );
  if (behind) {
    const degrees = (Math.atan2(endY - behind[1], endX - behind[0]) * 180) / Math.PI;
    const transform = `translate(${endX} ${endY}) rotate(${degrees})`;
    const d = `M${2 * line} 0l${-5 * line} ${2.5 * line}v${-5 * line}z`;
    group.append(makeShape("path", { ...mark, d, transform }));
  }
  return group;
}

/**
 * Draws paths over a picture or a video, which must fill its positioned parent.
 * @param {HTMLImageElement | HTMLVideoElement} media
 * @param {Subject[]} subjects
 */
export function overlayPaths(media, subjects = []) {
  const layer = makeShape("svg", { class: "paths", "aria-hidden": "true" });
  media.parentElement?.querySelector(".paths")?.remove();
  media.after(layer);
  const draw = () => {
    const [width, height] =
      media instanceof HTMLVideoElement
        ? [media.videoWidth, media.videoHeight]
        : [media.naturalWidth, media.naturalHeight];
    if (width === 0) return;
    // This fits the drawing into its frame just as the picture is fitted.
    layer.setAttribute("viewBox", `0 0 ${width} ${height}`);
    layer.replaceChildren(...subjects.map((subject) => drawPath(subject, width, height)));
  };
  media.onloadedmetadata = media.onload = draw;
  draw();
}

/**
 * One line for each subject of an event.
 * @param {CameraEvent} event
 */
export function listSubjects({ start_s, subjects = [] }) {
  return subjects.map(({ label, first_s, last_s, direction, zones }) => {
    const [from, to] = [first_s, last_s].map((seconds) => Math.round(seconds - start_s));
    const facts = [
      from === to ? `at ${from} s` : `from ${from} to ${to} s`,
      DIRECTIONS[direction],
      ...(zones.length > 0 ? [`in ${zones.join(", then ")}`] : []),
    ];
    return make("li", {}, [dot(label), make("b", {}, [label]), ` ${facts.join(" · ")}`]);
  });
}

// A camera's view with where its events were. A box dragged over it filters the events.

import { byId, fill, makeShape } from "../app/dom.js";
import { groupOf } from "../app/groups.js";
import { overlayPaths } from "../app/paths.js";
import { setFilter, store, subscribe } from "../app/store.js";
import { makeOverlay, pointerIn, View } from "../app/view.js";
import { results } from "./results.js";

/** @import {Box, Corner} from "../app/source.js" */

// More boxes or paths than this cannot be told apart, and only slow the page.
const MOST_BOXES = 3000;
const MOST_PATHS = 200;
// A shorter drag, as a fraction of the view, is a click.
const LEAST_DRAG = 0.01;

const surface = byId("view");
const boxes = makeOverlay();
const view = new View(surface, boxes);
/** @type {?Corner} */
let dragStart = null;

export function isDragging() {
  return dragStart !== null;
}

function viewedCamera() {
  return results.cameras.find(({ name }) => name === store.filter.camera) ?? results.cameras.at(0);
}

/** @param {?Box} area */
function showArea(area) {
  byId("area").hidden = !area;
  if (!area) return;
  const [left, top, width, height] = area.map((fraction) => `${100 * fraction}%`);
  Object.assign(byId("area").style, { left, top, width, height });
}

/**
 * @param {Box} box
 * @param {string} className
 */
function outline([x, y, width, height], className) {
  return makeShape("rect", { x, y, width, height, class: className });
}

function render() {
  const { filter, listed } = store;
  const camera = viewedCamera();
  byId("where").hidden = !camera;
  if (!camera) return;
  view.showPicture(camera.view);
  view.showZones(camera.zones);
  const events = listed.filter((event) => event.camera === camera.name && !event.possible);
  const subjects = events.flatMap((event) => event.subjects ?? []);
  overlayPaths(view.image, subjects.slice(0, MOST_PATHS));
  const places = events
    .filter((event) => event.picture)
    .slice(0, MOST_BOXES)
    .flatMap(({ places = [], labels }) => places.map((box) => ({ box, label: labels[0] })));
  // The more boxes there are, the fainter each is, or they would bury the view.
  boxes.style.strokeOpacity = String(Math.min(0.6, Math.max(0.04, 40 / places.length)));
  boxes.replaceChildren(
    ...places.slice(0, MOST_BOXES).map(({ box, label }) => outline(box, groupOf(label))),
    ...results.scenery
      .filter((thing) => thing.camera === camera.name)
      .map((thing) => outline(thing.bbox, "scenery")),
  );
  showArea(filter.area);
  const zones = camera.zones.map(
    (zone) => `${zone.name} (${zone.ignore ? "ignored, red" : "watched, yellow"})`,
  );
  fill(
    byId("view-hint"),
    results.cameras.length > 1 ? `${camera.name}. ` : "",
    subjects.length > MOST_PATHS ? `The first ${MOST_PATHS} of ${subjects.length} paths. ` : "",
    zones.length > 0 ? `Zones: ${zones.join(", ")}. ` : "",
    filter.area
      ? "Click the view to drop the box."
      : "Drag a box to see only what passed through it.",
  );
}

/**
 * @param {PointerEvent} event
 * @returns {?Box}
 */
function draggedBox(event) {
  if (!dragStart) return null;
  const [x, y] = pointerIn(surface, event);
  const [width, height] = [Math.abs(x - dragStart[0]), Math.abs(y - dragStart[1])];
  if (Math.max(width, height) < LEAST_DRAG) return null;
  return [Math.min(x, dragStart[0]), Math.min(y, dragStart[1]), width, height];
}

export function setUpRegionSearch() {
  surface.onpointerdown = (event) => {
    dragStart = pointerIn(surface, event);
    surface.setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => dragStart && showArea(draggedBox(event));
  surface.onpointerup = (event) => {
    const area = draggedBox(event);
    dragStart = null;
    // A box means nothing on another camera's view.
    setFilter(
      area && results.cameras.length > 1 ? { area, camera: viewedCamera()?.name } : { area },
    );
  };
  subscribe(render);
}

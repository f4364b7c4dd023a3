// The grid of cameras, and which of them are on screen.

import { byId, isPressed, keepChildren, say, setUpToggle } from "../app/dom.js";
import { CameraCard } from "./camera_card.js";

/** @import {Camera, Hub} from "./api.js" */

// With this many cameras or more, the grid shows its search and filter controls.
const MANY = 5;

const grid = byId("cameras");
const search = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {Map<Element, CameraCard>} */
const cards = new Map();
/** @type {Map<HTMLElement, Camera>} */
const shown = new Map();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const card = cards.get(target);
    if (!card) continue;
    card.onScreen = isIntersecting;
    card.fetchDetails();
  }
});

function applyFilter() {
  const wanted = search.value.trim().toLowerCase();
  const onlyTrouble = isPressed(byId("only-trouble"));
  for (const [element, { name, online, behind }] of shown) {
    element.hidden = !name.toLowerCase().includes(wanted) || (onlyTrouble && online && !behind);
  }
  const any = [...shown.keys()].some((element) => !element.hidden);
  const why = shown.size > 0 ? "No camera matches." : "No camera has reported to this hub yet.";
  say(byId("no-cameras"), any ? "" : why);
  byId("keys").hidden = !any;
}

/**
 * @param {Camera[]} cameras
 * @param {Hub} hub
 */
export function showCameras(cameras, hub) {
  shown.clear();
  keepChildren(grid, cameras, {
    key: (camera) => camera.id,
    create: (camera) => {
      const card = new CameraCard(camera, hub);
      cards.set(card.element, card);
      sight.observe(card.element);
      return card.element;
    },
    update: (element, camera) => {
      shown.set(element, camera);
      cards.get(element)?.update(camera, hub);
      cards.get(element)?.fetchDetails();
    },
    drop: (element) => {
      cards.delete(element);
      sight.unobserve(element);
    },
  });
  // A filter that is in use stays, or it could not be cleared.
  const few = cameras.length < MANY && !search.value && !isPressed(byId("only-trouble"));
  for (const id of ["search", "only-trouble"]) byId(id).hidden = few;
  const sleepers = cameras.filter(({ asleep_s }) => asleep_s > 0).length;
  byId("nap-key").hidden = sleepers === 0;
  say(
    byId("sleep-note"),
    sleepers > 0 ? "A camera sees nothing while it is asleep. Its card shows when that was." : "",
  );
  byId("jump").hidden = cameras.length < 2;
  applyFilter();
}

export function markCamerasStale() {
  for (const card of cards.values()) card.markStale();
}

export function setUpCameras() {
  search.oninput = applyFilter;
  setUpToggle(byId("only-trouble"), applyFilter);
  setUpToggle(byId("show-heat"), () => {
    document.body.classList.toggle("no-heat", !isPressed(byId("show-heat")));
  });
}

// Drawing one zone's outline, with a mouse, a finger or the keyboard.

import { keepChildren, make } from "../app/dom.js";
import { pointerIn } from "../app/view.js";

/** @import {Corner} from "../app/source.js" */

// Feet are often at the picture's very edge, which a finger cannot quite hit.
const SNAP = 0.02;
const KEY_STEP = 0.01;
const LONG_KEY_STEP = 0.05;
// A tap wobbles, and must not move the corner that it chooses.
const LEAST_DRAG_PX = 4;
/** @type {Record<string, Corner | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Corner[]} */
const FIRST_CORNERS = [
  [0.3, 0.8],
  [0.5, 0.4],
  [0.7, 0.8],
];

/** @param {number} fraction */
function inside(fraction) {
  return Math.round(1000 * Math.min(1, Math.max(0, fraction))) / 1000;
}

/**
 * @param {Corner} a
 * @param {Corner} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * Where in the list a new corner lengthens the outline least.
 * @param {Corner[]} polygon
 * @param {Corner} corner
 */
function bestPlace(polygon, corner) {
  const detours = polygon.map((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    return distance(from, corner) + distance(corner, to) - distance(from, to);
  });
  return detours.indexOf(Math.min(...detours)) + 1;
}

export class Corners {
  #surface;
  #changed;
  #handles = make("div", { className: "handles" });
  /** @type {?Corner[]} */
  #polygon = null;
  #chosen = -1;
  // A new outline follows the taps in their order, so that it can be concave.
  #tracing = false;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} changed
   */
  constructor(surface, changed) {
    this.#surface = surface;
    this.#changed = changed;
    surface.append(this.#handles);
    surface.onclick = (event) => {
      if (!this.#polygon || event.target !== this.#handles) return;
      const corner = this.#pointAt(event);
      const atEnd = this.#tracing || this.#polygon.length < FIRST_CORNERS.length;
      this.#insert(atEnd ? this.#polygon.length : bestPlace(this.#polygon, corner), corner);
    };
  }

  get hasChoice() {
    return this.#chosen >= 0;
  }

  /** @param {?Corner[]} polygon  Is changed in place. */
  edit(polygon) {
    this.#polygon = polygon;
    this.#chosen = -1;
    this.#tracing = polygon?.length === 0;
    this.#render();
  }

  /** Adds a corner without a pointer: halfway along the side after the chosen one. */
  add() {
    const polygon = this.#polygon;
    if (!polygon) return;
    if (polygon.length < FIRST_CORNERS.length) {
      this.#insert(polygon.length, FIRST_CORNERS[polygon.length]);
      return;
    }
    const index = this.hasChoice ? this.#chosen : polygon.length - 1;
    const [from, to] = [polygon[index], polygon[(index + 1) % polygon.length]];
    this.#insert(index + 1, [inside((from[0] + to[0]) / 2), inside((from[1] + to[1]) / 2)]);
  }

  deleteChosen() {
    if (!this.#polygon || !this.hasChoice) return;
    this.#polygon.splice(this.#chosen, 1);
    this.#choose(Math.min(Math.max(0, this.#chosen - 1), this.#polygon.length - 1));
  }

  /**
   * @param {number} index
   * @param {Corner} corner
   */
  #insert(index, corner) {
    this.#polygon?.splice(index, 0, corner);
    this.#choose(index);
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    this.#render();
    this.#handles.querySelectorAll("button")[index]?.focus({ preventScroll: true });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Corner}
   */
  #pointAt(event) {
    const [x, y] = pointerIn(this.#surface, event);
    /** @param {number} fraction */
    const snap = (fraction) => (fraction < SNAP ? 0 : fraction > 1 - SNAP ? 1 : inside(fraction));
    return [snap(x), snap(y)];
  }

  /** @param {Corner} corner */
  #moveChosen(corner) {
    if (!this.#polygon || !this.hasChoice) return;
    this.#polygon[this.#chosen] = corner;
    this.#tracing = false;
    this.#render();
  }

  #makeHandle() {
    const handle = make("button", { type: "button", className: "corner" });
    const index = () => [...this.#handles.children].indexOf(handle);
    handle.onfocus = () => {
      this.#chosen = index();
      this.#render();
    };
    handle.onpointerdown = (down) => {
      this.#choose(index());
      handle.setPointerCapture(down.pointerId);
      let dragging = false;
      handle.onpointermove = (event) => {
        const moved = distance([event.clientX, event.clientY], [down.clientX, down.clientY]);
        dragging ||= moved >= LEAST_DRAG_PX;
        if (dragging) this.#moveChosen(this.#pointAt(event));
      };
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
    handle.onkeydown = (event) => {
      const [arrow, corner] = [ARROWS[event.key], this.#polygon?.[this.#chosen]];
      const step = event.shiftKey ? LONG_KEY_STEP : KEY_STEP;
      if (arrow && corner) {
        this.#moveChosen([
          inside(corner[0] + step * arrow[0]),
          inside(corner[1] + step * arrow[1]),
        ]);
      } else if (event.key === "Delete" || event.key === "Backspace") this.deleteChosen();
      else return;
      event.preventDefault();
    };
    return handle;
  }

  #render() {
    keepChildren(this.#handles, this.#polygon ?? [], {
      key: (_, index) => String(index),
      create: () => this.#makeHandle(),
      update: (handle, corner, index) => {
        const [left, top] = corner.map((fraction) => `${Math.round(1000 * fraction) / 10}%`);
        Object.assign(handle.style, { left, top });
        handle.ariaLabel = `Corner ${index + 1}, ${left} across and ${top} down`;
        handle.classList.toggle("chosen", index === this.#chosen);
      },
    });
    this.#changed();
  }
}

// A camera's picture with its zones drawn over it.

import { fill, make, makeShape } from "./dom.js";

/** @import {Corner, Zone} from "./source.js" */

/** Makes a layer whose coordinates are fractions of the picture. */
export function makeOverlay() {
  return makeShape("svg", {
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
}

/**
 * Returns where the pointer is in an element, as fractions from 0 to 1.
 * @param {Element} element
 * @param {MouseEvent} event
 * @returns {Corner}
 */
export function pointerIn(element, event) {
  const { left, top, width, height } = element.getBoundingClientRect();
  /** @param {number} fraction */
  const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
  return [clamp((event.clientX - left) / width), clamp((event.clientY - top) / height)];
}

export class View {
  image = make("img", { alt: "What the camera sees", draggable: false, hidden: true });
  #zones = makeOverlay();

  /**
   * @param {HTMLElement} element
   * @param {Element[]} layers  They lie between the picture and the zones.
   */
  constructor(element, ...layers) {
    element.prepend(this.image, ...layers, this.#zones);
    // The layers fill the element, so it must have the picture's shape.
    this.image.addEventListener("load", () => {
      const { naturalWidth, naturalHeight } = this.image;
      element.style.setProperty("--ratio", String(naturalWidth / naturalHeight));
    });
  }

  /** @param {string} [address] */
  showPicture(address) {
    this.image.hidden = !address;
    if (address && this.image.getAttribute("src") !== address) this.image.src = address;
  }

  /**
   * @param {Zone[]} zones
   * @param {?Zone} chosen
   */
  showZones(zones, chosen = null) {
    const outlines = zones.map((zone) =>
      makeShape("polygon", {
        points: zone.polygon.join(" "),
        class: (zone.ignore ? "ignored" : "watched") + (zone === chosen ? " chosen" : ""),
      }),
    );
    fill(this.#zones, ...outlines);
  }
}

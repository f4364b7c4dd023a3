// A camera's picture, with the heat map and the zones over it.

import { fill, make, makeShape } from "./dom.js";

/** @import {Picture, Zone} from "./api.js" */

const HEAT_COLUMNS = 20;
const HEAT_ROWS = 12;
const FIRES_ABOVE = 0.5;
// Cells with less heat stay clear, or a quiet view would be tinted all over.
const SHOWN_ABOVE = 0.1;

/**
 * @param {number} heat
 * @returns {number[]} Red, green, blue and alpha, as in the page's legend.
 */
function colourOf(heat) {
  if (heat > FIRES_ABOVE) return [255, 60, 190, 50 + 70 * heat];
  return [90, 140, 255, 250 * Math.max(0, heat - SHOWN_ABOVE)];
}

export class View {
  #image = make("img", { alt: "What the camera sees", draggable: false, hidden: true });
  #heat = make("canvas", { className: "heat live", width: HEAT_COLUMNS, height: HEAT_ROWS });
  #zones = makeShape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#zones.ariaHidden = "true";
    element.append(this.#image, this.#heat, this.#zones);
    // The overlays fill the element, so it must have the picture's shape.
    this.#image.onload = () => {
      const { naturalWidth, naturalHeight } = this.#image;
      element.style.setProperty("--ratio", String(naturalWidth / naturalHeight));
    };
  }

  /** @param {?Picture} picture */
  showPicture(picture) {
    this.#image.hidden = !picture;
    if (picture) this.#image.src = `data:image/jpeg;base64,${picture.jpeg}`;
  }

  /** @param {?number[]} heat */
  showHeat(heat) {
    this.#heat.hidden = !heat;
    if (!heat) return;
    const pixels = new ImageData(HEAT_COLUMNS, HEAT_ROWS);
    pixels.data.set(heat.slice(0, HEAT_COLUMNS * HEAT_ROWS).flatMap(colourOf));
    this.#heat.getContext("2d")?.putImageData(pixels, 0, 0);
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

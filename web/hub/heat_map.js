// The gate's heat map, as a layer over a camera's picture.

import { make } from "../app/dom.js";

// The API's grid, and the heat at which the gate fires: see docs/dashboard.md.
const COLUMNS = 20;
const ROWS = 12;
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

export class HeatMap {
  canvas = make("canvas", { className: "heat live", width: COLUMNS, height: ROWS });

  /** @param {?number[]} heat */
  show(heat) {
    this.canvas.hidden = !heat;
    if (!heat) return;
    const pixels = new ImageData(COLUMNS, ROWS);
    pixels.data.set(heat.slice(0, COLUMNS * ROWS).flatMap(colourOf));
    this.canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }
}

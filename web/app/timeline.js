// A track that shows one camera's periods and events in time. Any unit of time will do.

import { fill, keepChildren, make, makeShape } from "./dom.js";
import { describeEvent } from "./event_text.js";
import { groupOf } from "./groups.js";
import { play } from "./player.js";

/** @import {CameraEvent} from "./source.js" */
/** @typedef {{className: string, from: number, to: number}} Bar */

// A track is about this many pixels wide, so finer positions cannot be told apart.
const STEPS = 1000;

export class Timeline {
  start = 0;
  end = 1;
  #periods = make("div");
  #ticks = makeShape("svg", { viewBox: `0 0 ${STEPS} 1`, preserveAspectRatio: "none" });
  #marks = make("div");

  /** @param {HTMLElement} track */
  constructor(track) {
    track.append(this.#periods, this.#ticks, this.#marks);
  }

  /**
   * Returns the position of a time along the track, from 0 to 1.
   * @param {number} time
   */
  shareAt(time) {
    return Math.min(1, Math.max(0, (time - this.start) / (this.end - this.start)));
  }

  /** @param {(Bar & {title: string})[]} periods */
  showPeriods(periods) {
    this.#showBars(
      this.#periods,
      periods,
      () => make("div"),
      ({ title }) => ({ title }),
    );
  }

  /** @param {number[]} times */
  showTicks(times) {
    const steps = new Set(times.map((time) => this.#stepAt(time)));
    fill(this.#ticks, makeShape("path", { d: [...steps].map((step) => `M${step} 0v1`).join("") }));
  }

  /**
   * @param {CameraEvent[]} events
   * @param {(event: CameraEvent) => {from: number, to: number}} spanOf
   * @param {CameraEvent[]} playlist  What the player steps through after a mark is clicked.
   */
  showEvents(events, spanOf, playlist = events) {
    const marks = events.map((event) => {
      const minor = event.possible || event.still || event.repeats ? " minor" : "";
      const { from, to } = spanOf(event);
      return { event, className: `mark ${groupOf(event.labels[0])}${minor}`, from, to };
    });
    this.#showBars(
      this.#marks,
      marks,
      // The keyboard reaches the same events in the list.
      () => make("button", { type: "button", tabIndex: -1 }),
      ({ event }) => ({
        title: `${event.labels.join(", ")} · ${describeEvent(event)}`,
        onclick: () => play(event, playlist),
      }),
    );
  }

  /** @param {number} time */
  #stepAt(time) {
    return Math.round(STEPS * this.shareAt(time));
  }

  /**
   * Leaves out a bar if one of its class is already there. Thousands of pictures can share a pixel.
   * @template {Bar} Item
   * @param {HTMLElement} layer
   * @param {Item[]} bars
   * @param {() => HTMLElement} create
   * @param {(bar: Item) => Partial<HTMLElement>} propertiesOf
   */
  #showBars(layer, bars, create, propertiesOf) {
    const taken = new Set();
    const distinct = bars.filter(({ className, from, to }) => {
      const place = `${className} ${this.#stepAt(from)} ${this.#stepAt(this.start + to - from)}`;
      return !taken.has(place) && taken.add(place);
    });
    keepChildren(layer, distinct, {
      key: (_, index) => String(index),
      create,
      update: (element, bar) => {
        Object.assign(element, { className: bar.className }, propertiesOf(bar));
        element.style.left = `min(${100 * this.shareAt(bar.from)}%, 100% - var(--least-width))`;
        element.style.width = `${100 * (this.shareAt(bar.to) - this.shareAt(bar.from))}%`;
      },
    });
  }
}

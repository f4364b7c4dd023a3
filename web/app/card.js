// A card with a picture, a title and lines of detail, as for an event.

import { fill, make, part } from "./dom.js";
import { describeEvent, makeTitle } from "./event_text.js";
import { overlayPaths } from "./paths.js";
import { play } from "./player.js";
import { store } from "./store.js";

/** @import {CameraEvent, Subject} from "./source.js" */

export function makeCard() {
  const image = make("img", { loading: "lazy", alt: "" });
  image.onerror = () => image.classList.add("broken");
  image.addEventListener("load", () => image.classList.remove("broken"));
  return make("button", { type: "button", className: "card" }, [
    make("span", { className: "picture" }, [make("span", {}, ["No picture"]), image]),
    make("span", { className: "title" }),
    make("span", { className: "legend" }),
  ]);
}

/**
 * @param {HTMLElement} card
 * @param {{snapshot: ?string, subjects?: Subject[], title: Node[], lines: string[],
 *   onclick: () => void}} content
 */
export function showCard(card, { snapshot, subjects, title, lines, onclick }) {
  const image = /** @type {HTMLImageElement} */ (part(card, "img"));
  image.hidden = !snapshot;
  if (snapshot && image.getAttribute("src") !== snapshot) image.setAttribute("src", snapshot);
  overlayPaths(image, subjects);
  part(card, ".picture span").ariaHidden = String(Boolean(snapshot));
  fill(part(card, ".title"), ...title);
  fill(part(card, ".legend"), ...lines.map((line) => make("span", {}, [line])));
  card.onclick = onclick;
}

/**
 * @param {HTMLElement} card
 * @param {CameraEvent} event
 */
export function showEventCard(card, event) {
  card.classList.toggle("possible", Boolean(event.possible));
  showCard(card, {
    ...event,
    title: makeTitle(event),
    lines: [store.source.describeOrigin(event), describeEvent(event)],
    onclick: () => play(event, store.listed),
  });
}

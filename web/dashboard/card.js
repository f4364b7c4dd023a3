// One camera's card.

import { explain, getEvents, getPicture, now, removeCamera, shownState } from "./api.js";
import { byId, fill, part, say } from "./dom.js";
import { editZones, offerPicture } from "./editor.js";
import { showEventsOf } from "./events.js";
import { factsOf } from "./facts.js";
import { updatePlayer } from "./player.js";
import { pollNow } from "./poll.js";
import { showStrip } from "./strip.js";
import { View } from "./view.js";
import { formatLength, sentence } from "./words.js";

/** @import {Camera, Hub, Page, Picture} from "./api.js" */

const MOST_MARKS = 200;
const HISTORY_MS = 20_000;
// Each poll returns the preview that the previous poll requested, so a few seconds' age is usual.
const OLD_PICTURE_MS = 10_000;
const STATES = {
  watching: { name: "Watching", veil: "" },
  behind: { name: "Behind", veil: "" },
  blind: { name: "Blind", veil: "Blind: no video" },
  asleep: { name: "Asleep", veil: "Asleep" },
  offline: { name: "Offline", veil: "Offline: not heard from" },
  ended: { name: "Ended", veil: "The file has ended" },
  unknown: { name: "Unknown", veil: "Not current" },
};
const template = /** @type {HTMLTemplateElement} */ (byId("camera-card"));

export class Card {
  element = document.importNode(/** @type {HTMLElement} */ (template.content.children[0]), true);
  onScreen = false;
  #view = new View(part(this.element, ".view"));
  #camera;
  #hub;
  #current = true;
  /** @type {?Picture} */
  #picture = null;
  /** @type {?Page} */
  #history = null;
  #historyDue = 0;
  #fetching = false;

  /**
   * @param {Camera} camera
   * @param {Hub} hub
   */
  constructor(camera, hub) {
    this.#camera = camera;
    this.#hub = hub;
    part(this.element, ".edit").onclick = () => editZones(this.#camera, this.#hub, this.#picture);
    part(this.element, ".filter").onclick = () => showEventsOf(this.#camera.name);
    part(this.element, ".remove").onclick = () => this.#remove();
  }

  /**
   * @param {Camera} camera
   * @param {Hub} hub
   */
  update(camera, hub) {
    if (JSON.stringify(camera.active) !== JSON.stringify(this.#camera.active)) this.#historyDue = 0;
    this.#camera = camera;
    this.#hub = hub;
    this.#current = true;
    /** @param {string} selector */
    const own = (selector) => part(this.element, selector);
    this.element.ariaLabel = camera.name;
    fill(own(".name"), camera.name);
    say(own(".source"), [camera.source, camera.remote && "remote"].filter(Boolean).join(" · "));
    say(own(".trouble"), sentence(camera.trouble ?? ""));
    for (const [name, content] of Object.entries(factsOf(camera))) {
      fill(own(`.${name}`), ...content);
      own(`.${name}`).parentElement?.toggleAttribute("hidden", content.length === 0);
    }
    own(".remove").hidden = !(camera.remote && camera.state === "offline");
    this.#view.showZones(camera.zones);
    this.#showState();
    showStrip(own(".strip"), camera, this.#history);
  }

  markStale() {
    this.#current = false;
    this.#showState();
  }

  /** Fetches nothing for a card off screen, since each preview costs a remote camera bandwidth. */
  async fetchDetails() {
    if (!this.onScreen || !this.#current || this.#fetching || document.hidden) return;
    this.#fetching = true;
    // If either request fails, the picture's age and the page's banner say so.
    await Promise.allSettled([this.#fetchPicture(), this.#fetchHistory()]);
    this.#fetching = false;
  }

  async #fetchPicture() {
    if (this.#camera.state !== "watching" && this.#picture) return;
    const picture = await getPicture(this.#camera);
    if (picture.jpeg !== this.#picture?.jpeg) this.#view.showPicture(picture);
    this.#picture = picture;
    this.#showState();
    offerPicture(this.#camera, picture);
  }

  async #fetchHistory() {
    // An event that is going on keeps growing.
    const growing = this.#history?.visits.some((visit) => visit.open && !visit.still);
    if (Date.now() < this.#historyDue - (growing ? 0.8 * HISTORY_MS : 0)) return;
    this.#historyDue = Date.now() + HISTORY_MS;
    this.#history = await getEvents({ camera: this.#camera.name, limit: MOST_MARKS });
    if (this.#current) showStrip(part(this.element, ".strip"), this.#camera, this.#history);
    updatePlayer(this.#history.visits);
  }

  #showState() {
    const state = this.#current ? shownState(this.#camera) : "unknown";
    this.element.dataset.state = state;
    fill(part(this.element, ".state"), STATES[state].name);
    say(part(this.element, ".veil"), STATES[state].veil);
    const age = this.#picture ? now() - Date.parse(this.#picture.time) : 0;
    const label = part(this.element, ".age");
    fill(label, this.#picture ? `${formatLength(age)} ago` : "No picture yet");
    label.classList.toggle("old", age > OLD_PICTURE_MS);
    this.#view.showHeat(STATES[state].veil === "" ? (this.#picture?.heat ?? null) : null);
  }

  async #remove() {
    const question =
      `Take "${this.#camera.name}" off this list and out of Home Assistant? ` +
      "Its events and its gate stay.";
    if (!confirm(question)) return;
    try {
      await removeCamera(this.#camera);
      pollNow();
    } catch (error) {
      fill(part(this.element, ".error"), `Not removed: ${explain(error)}`);
    }
  }
}

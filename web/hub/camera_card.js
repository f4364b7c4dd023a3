// One camera's card.

import { byId, fill, part, say } from "../app/dom.js";
import { goToEvents } from "../app/event_list.js";
import { formatLength, now, sentence } from "../app/format.js";
import { updatePlayer } from "../app/player.js";
import { Timeline } from "../app/timeline.js";
import { View } from "../app/view.js";
import { explain, getEvents, getPicture, removeCamera, shownState } from "./api.js";
import { factsOf } from "./facts.js";
import { HeatMap } from "./heat_map.js";
import { showLastDay } from "./last_day.js";
import { pollNow } from "./poll.js";
import { editZones, offerPicture } from "./zone_editor.js";

/** @import {Camera, Hub, HubPage, Picture} from "./api.js" */

// The timeline needs many events, so it fetches them less often than the page polls.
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

export class CameraCard {
  element = document.importNode(/** @type {HTMLElement} */ (template.content.children[0]), true);
  onScreen = false;
  #heat = new HeatMap();
  #view = new View(part(this.element, ".view"), this.#heat.canvas);
  #timeline = new Timeline(part(this.element, ".track"));
  #camera;
  #hub;
  #current = true;
  /** @type {?Picture} */
  #picture = null;
  /** @type {?HubPage} */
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
    part(this.element, ".filter").onclick = () => goToEvents({ camera: this.#camera.name });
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
    this.#showLastDay();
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
    this.#view.showPicture(picture.address);
    this.#picture = picture;
    this.#showState();
    offerPicture(this.#camera, picture);
  }

  async #fetchHistory() {
    // An event that is going on keeps growing.
    const growing = this.#history?.events.some((event) => event.open && !event.still);
    if (Date.now() < this.#historyDue - (growing ? 0.8 * HISTORY_MS : 0)) return;
    this.#historyDue = Date.now() + HISTORY_MS;
    this.#history = await getEvents({ camera: this.#camera.name, limit: MOST_MARKS });
    if (this.#current) this.#showLastDay();
    updatePlayer(this.#history.events);
  }

  #showLastDay() {
    showLastDay(part(this.element, ".strip"), this.#timeline, this.#camera, this.#history);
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
    this.#heat.show(STATES[state].veil === "" ? (this.#picture?.heat ?? null) : null);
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

// The dialog that plays an event's clip.

import { byId, fill, make, say } from "./dom.js";
import { describeEvent, makeTitle } from "./event_text.js";
import { listSubjects, overlayPaths } from "./paths.js";
import { store, subscribe } from "./store.js";

/** @import {CameraEvent} from "./source.js" */

// Playback starts this long before the event, so that the subject is seen to arrive.
const LEAD_IN_S = 2;

const player = /** @type {HTMLDialogElement} */ (byId("player"));
const stage = byId("stage");
/** @type {?CameraEvent} */
let playing = null;
/**
 * The events that the arrows step through.
 * @type {CameraEvent[]}
 */
let neighbours = [];
let staged = "";
let failed = false;

/** @param {CameraEvent} event */
function makeStage(event) {
  const picture = event.snapshot;
  if (!event.clip) return picture ? make("img", { src: picture, alt: "The best frame" }) : "";
  // A clip starts at a keyframe, which may be long before the event.
  const skip = Math.max(0, event.start_s - LEAD_IN_S - (event.clip_start_s ?? event.start_s));
  const video = make("video", {
    src: `${event.clip}#t=${skip.toFixed(1)}`,
    ...(picture && { poster: picture }),
    controls: true,
    autoplay: true,
    muted: true,
    playsInline: true,
  });
  video.onerror = () => {
    if (!video.isConnected) return;
    failed = true;
    render();
  };
  return video;
}

/** @param {CameraEvent} event */
function describeClip(event) {
  if (!event.clip) return store.source.explainNoClip(event);
  return failed ? "The clip could not be played here." : "";
}

/** @param {number} step */
function neighbour(step) {
  const index = neighbours.findIndex(({ id }) => id === playing?.id);
  return index < 0 ? undefined : neighbours[index + step];
}

/**
 * @param {string} id
 * @param {?string} address
 */
function link(id, address) {
  byId(id).hidden = !address;
  if (address) byId(id).setAttribute("href", address);
}

function render() {
  if (!playing) return;
  fill(byId("player-title"), ...makeTitle(playing));
  fill(
    byId("player-detail"),
    `${store.source.describeOrigin(playing)} · ${describeEvent(playing)}`,
  );
  // Playback restarts only when the file changes.
  const source = `${playing.id} ${playing.clip ?? playing.snapshot}`;
  if (source !== staged) {
    staged = source;
    failed = false;
    stage.replaceChildren(makeStage(playing));
  }
  const media = /** @type {?HTMLImageElement} */ (stage.firstElementChild);
  if (media) overlayPaths(media, playing.subjects);
  fill(byId("subjects"), ...listSubjects(playing));
  say(byId("player-note"), describeClip(playing));
  link("open-picture", playing.snapshot);
  link("open-clip", playing.clip);
  // A button that was truly disabled would lose the focus, and the arrow keys with it.
  byId("previous").ariaDisabled = String(!neighbour(-1));
  byId("next").ariaDisabled = String(!neighbour(1));
}

/**
 * @param {CameraEvent} event
 * @param {CameraEvent[]} among
 */
export function play(event, among) {
  playing = event;
  neighbours = among;
  render();
  if (player.open) return;
  player.showModal();
  byId("close").focus();
}

/** @param {CameraEvent[]} events  Fresh from the source, which may have a clip by now. */
export function updatePlayer(events) {
  if (!playing) return;
  const latest = new Map(events.map((event) => [event.id, event]));
  /** @param {CameraEvent} old */
  const fresh = (old) => latest.get(old.id) ?? old;
  playing = fresh(playing);
  neighbours = neighbours.map(fresh);
  render();
}

/** @param {number} step */
function move(step) {
  const event = neighbour(step);
  if (event) play(event, neighbours);
}

export function setUpPlayer() {
  subscribe(() => updatePlayer(store.page?.events ?? []));
  byId("previous").onclick = () => move(-1);
  byId("next").onclick = () => move(1);
  byId("close").onclick = () => player.close();
  player.onclose = () => {
    if (player.open) return;
    playing = null;
    staged = "";
    stage.replaceChildren();
  };
  player.onkeydown = (event) => {
    // On the video itself, the arrows seek.
    if (event.target instanceof HTMLVideoElement) return;
    if (event.key === "ArrowLeft") move(-1);
    if (event.key === "ArrowRight") move(1);
  };
}

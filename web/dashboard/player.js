// The dialog that plays an event's clip.

import { byId, fill, make, say } from "./dom.js";
import { describeVisit, kindOf, snapshotOf, title } from "./labels.js";
import { listSubjects, overlayPaths } from "./paths.js";

/** @import {Visit} from "./api.js" */

const LEAD_IN_S = 2;

const player = /** @type {HTMLDialogElement} */ (byId("player"));
const stage = byId("stage");
/** @type {?Visit} */
let playing = null;
/**
 * The events that the arrows step through, newest first.
 * @type {Visit[]}
 */
let neighbours = [];
let staged = "";
let failed = false;

/** @param {Visit} visit */
function makeStage(visit) {
  const picture = snapshotOf(visit);
  if (!visit.clip) return picture ? make("img", { src: picture, alt: "The best frame" }) : "";
  // A clip starts at a keyframe, which may be long before the event.
  const skip = Math.max(0, visit.start_s - LEAD_IN_S - (visit.clip_start_s ?? visit.start_s));
  const video = make("video", {
    src: `${visit.clip}#t=${skip.toFixed(1)}`,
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

/** @param {Visit} visit */
function describeClip({ clip, open }) {
  if (clip) return failed ? "The clip could not be played here." : "";
  if (open) return "No clip yet: one is cut soon after the event ends.";
  return "No clip yet. It may still be on its way, or was not recorded or kept.";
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
  fill(byId("player-title"), ...title(playing));
  const sure = `${Math.round(playing.score * 100)}% sure`;
  fill(byId("player-detail"), `${describeVisit(playing)} · ${sure}`);
  // Playback restarts only when the file changes.
  const source = `${playing.id} ${playing.clip ?? snapshotOf(playing)}`;
  if (source !== staged) {
    staged = source;
    failed = false;
    stage.replaceChildren(makeStage(playing));
  }
  const media = /** @type {?HTMLImageElement} */ (stage.firstElementChild);
  if (media) overlayPaths(media, playing.subjects, kindOf);
  fill(byId("subjects"), ...listSubjects(playing, kindOf));
  say(byId("player-note"), describeClip(playing));
  link("open-picture", snapshotOf(playing));
  link("open-clip", playing.clip);
  // A button that was truly disabled would lose the focus, and the arrow keys with it.
  byId("previous").ariaDisabled = String(!neighbour(-1));
  byId("next").ariaDisabled = String(!neighbour(1));
}

/**
 * @param {Visit} visit
 * @param {Visit[]} among
 */
export function play(visit, among) {
  playing = visit;
  neighbours = among;
  render();
  if (player.open) return;
  player.showModal();
  byId("close").focus();
}

/** @param {Visit[]} visits  Fresh from the hub, which may have a clip by now. */
export function updatePlayer(visits) {
  if (!playing) return;
  /** @param {Visit} old */
  const fresh = (old) => visits.find(({ id }) => id === old.id) ?? old;
  playing = fresh(playing);
  neighbours = neighbours.map(fresh);
  render();
}

/** @param {number} step */
function move(step) {
  const visit = neighbour(step);
  if (visit) play(visit, neighbours);
}

export function setUpPlayer() {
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

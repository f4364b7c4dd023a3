// The hub's API, as in docs/dashboard.md.

import { setClock } from "../app/format.js";
import { setGroups } from "../app/groups.js";

/** @import {Audit, CameraEvent, Period} from "../app/source.js" */
/**
 * @typedef {import("../app/source.js").Zone & {labels: string[]}} Zone
 * @typedef {CameraEvent & Period} HubEvent
 * @typedef {{events: HubEvent[], more: boolean, blind: Period[]}} HubPage
 * @typedef {{name: string, teacher: string, time: string, find: string[], labels: string[],
 *   groups: import("../app/groups.js").Group[], problems: string[], notices: string[], refused: number,
 *   storage: {bytes: number, limit_bytes: number, days: number}}} Hub
 * @typedef {{name: string, learned: boolean, visits: number, foretold: number, receiver: string,
 *   rssi_dbm: ?number, curve: [number, number][], wake_chance: number}} WakeTag
 * @typedef {{ready: boolean, why: string, awake_s: number, asleep_s: number, energy_saved: number,
 *   looks: number, finds: number, readings: Record<string, number>, tags: WakeTag[],
 *   receivers: {name: string, interval_s: ?number, silent: boolean, slow: boolean}[]}} Wake
 * @typedef {{name: string, id: string, source: string, remote: boolean,
 *   state: "watching" | "blind" | "ended" | "asleep" | "offline", online: boolean,
 *   behind: boolean, trouble: ?string, wake: ?Wake, asleep: Period[], asleep_s: number,
 *   gate: {mode: "learning" | "filtering" | "motion" | "off", why: string, trained: number},
 *   since: string, first_seen: ?string, lag_s: number,
 *   frames: {analysed: number, taught: number, dropped: number, waiting: number},
 *   bytes: {stream: number, sent: number}, saved: ?{calls: ?number, bytes: ?number}, audit: Audit,
 *   occupancy: ?Record<string, ?boolean>, active: ?Record<string, ?boolean>,
 *   zones: Zone[], zones_edited: boolean, blind: Period[]}} Camera
 * @typedef {{time: string, address: string, heat: ?number[]}} Picture
 */

// Requests time out, so that a hub that hangs is reported like one that is down.
const TIMEOUT_MS = 8000;

class ApiError extends Error {
  /**
   * @param {number} status  Is 0 if no answer came.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export function needsToken(error) {
  return error instanceof ApiError && error.status === 401;
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @returns {never} */
function throwUnreachable() {
  throw new ApiError(0, "the hub cannot be reached");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function call(method, path, body) {
  const response = await fetch(`api/${path}`, {
    method,
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }),
  }).catch(throwUnreachable);
  if (response.ok) return method === "GET" ? response.json().catch(throwUnreachable) : null;
  // A proxy's error is not JSON.
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, error ?? `the hub's address gave status ${response.status}`);
}

/** @param {Camera} camera */
function pathOf(camera) {
  return `cameras/${encodeURIComponent(camera.id)}`;
}

/**
 * A camera whose frames wait for the teacher has video, but nothing is being watched.
 * @param {Camera} camera
 */
export function shownState({ state, online, behind }) {
  return online && behind ? "behind" : state;
}

/** @type {Camera[]} */
let cameras = [];

/** Returns the cameras of the latest answer, in order of name. */
export function knownCameras() {
  return cameras;
}

export async function getCameras() {
  /** @type {{hub: Hub, cameras: Camera[]}} */
  const { hub, cameras: listed } = await call("GET", "cameras");
  setClock(hub.time);
  setGroups(hub.groups);
  cameras = listed.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  return { hub, cameras };
}

/**
 * Fetches confirmed and possible events together, newest first.
 * @param {{limit: number, camera?: string, before?: number}} choice
 * @returns {Promise<HubPage>}
 */
export async function getEvents(choice) {
  const query = Object.entries(choice)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  /** @type {HubPage & {possible: HubEvent[]}} */
  const { events, possible, more, blind } = await call("GET", `events?${query.join("&")}`);
  events.push(...possible.map((event) => ({ ...event, possible: true })));
  events.sort((a, b) => Date.parse(b.start_time) - Date.parse(a.start_time) || b.id - a.id);
  for (const event of events) {
    // The hub replaces an event's picture under the same path, so the address must change with it.
    const stage = event.clip ? "cut" : event.open ? "open" : "over";
    event.snapshot &&= `${event.snapshot}?v=${stage}-${event.score}`;
  }
  return { events, more, blind };
}

/**
 * @param {Camera} camera
 * @returns {Promise<Picture>}
 */
export async function getPicture(camera) {
  const { time, jpeg, heat } = await call("GET", `${pathOf(camera)}/picture`);
  return { time, heat, address: `data:image/jpeg;base64,${jpeg}` };
}

/**
 * @param {Camera} camera
 * @param {Zone[]} zones
 */
export function saveZones(camera, zones) {
  return call("PUT", `${pathOf(camera)}/zones`, { zones });
}

/** @param {Camera} camera */
export function resetZones(camera) {
  return call("DELETE", `${pathOf(camera)}/zones`);
}

/** @param {Camera} camera */
export function removeCamera(camera) {
  return call("DELETE", pathOf(camera));
}

/** @param {string} token */
export function signIn(token) {
  return call("POST", "session", { token });
}

// The hub's API, as in docs/dashboard.md.

/**
 * @typedef {[number, number]} Corner  From the top left, as fractions.
 * @typedef {{name: string, polygon: Corner[], labels: string[], ignore: boolean}} Zone
 * @typedef {{camera: string, start_time: string, end_time: string}} Blind
 * @typedef {{id: number, camera: string, start_s: number, start_time: string, end_time: string,
 *   labels: string[], score: number, snapshot: ?string, clip: ?string, clip_start_s?: number,
 *   zones?: string[], vanished?: string[], still?: boolean, open?: boolean,
 *   possible?: boolean, subjects: import("./paths.js").Subject[]}} Visit
 * @typedef {{visits: Visit[], more: boolean, blind: Blind[]}} Page
 * @typedef {{name: string, teacher: string, time: string, find: string[], labels: string[],
 *   problems: string[], notices: string[], refused: number,
 *   storage: {bytes: number, limit_bytes: number, days: number}}} Hub
 * @typedef {{skipped: number, checked: number, occupied: number, missed_share: number,
 *   missed_share_bound: number}} Audit
 * @typedef {{name: string, learned: boolean, visits: number, foretold: number, receiver: string,
 *   rssi_dbm: ?number, curve: [number, number][], wake_chance: number}} WakeTag
 * @typedef {{ready: boolean, why: string, awake_s: number, asleep_s: number, energy_saved: number,
 *   looks: number, finds: number, readings: Record<string, number>, tags: WakeTag[],
 *   receivers: {name: string, interval_s: ?number, silent: boolean, slow: boolean}[]}} Wake
 * @typedef {{name: string, id: string, source: string, remote: boolean,
 *   state: "watching" | "blind" | "ended" | "asleep" | "offline", online: boolean,
 *   behind: boolean, trouble: ?string, wake: ?Wake, asleep: Blind[], asleep_s: number,
 *   gate: {mode: "learning" | "filtering" | "motion" | "off", why: string, trained: number},
 *   since: string, first_seen: ?string, lag_s: number,
 *   frames: {analysed: number, taught: number, dropped: number, waiting: number},
 *   bytes: {stream: number, sent: number}, saved: ?{calls: ?number, bytes: ?number}, audit: Audit,
 *   occupancy: ?Record<string, ?boolean>, active: ?Record<string, ?boolean>,
 *   zones: Zone[], zones_edited: boolean, blind: Blind[]}} Camera
 * @typedef {{time: string, jpeg: string, heat: ?number[]}} Picture
 */

// Requests time out, so that a hub that hangs is reported like one that is down.
const TIMEOUT_MS = 8000;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export function needsToken(error) {
  return error instanceof Refusal && error.status === 401;
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : "the hub cannot be reached";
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
  });
  if (response.ok) return method === "GET" ? response.json() : null;
  // A proxy's error is not JSON.
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, error ?? `the hub's address gave status ${response.status}`);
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

let clockOffsetMs = 0;

/** The hub's time, since the reader's clock may be wrong. */
export function now() {
  return Date.now() + clockOffsetMs;
}

/** @returns {Promise<{hub: Hub, cameras: Camera[]}>} */
export async function getCameras() {
  const answer = await call("GET", "cameras");
  clockOffsetMs = Date.parse(answer.hub.time) - Date.now();
  return answer;
}

/**
 * Fetches confirmed and possible events together, newest first.
 * @param {{limit: number, camera?: string, before?: number}} choice
 * @returns {Promise<Page>}
 */
export async function getEvents(choice) {
  const query = Object.entries(choice)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  /** @type {{events: Visit[], possible: Visit[], more: boolean, blind: Blind[]}} */
  const { events, possible, more, blind } = await call("GET", `events?${query.join("&")}`);
  const visits = [...events, ...possible.map((visit) => ({ ...visit, possible: true }))];
  visits.sort((a, b) => Date.parse(b.start_time) - Date.parse(a.start_time) || b.id - a.id);
  return { visits, more, blind };
}

/**
 * @param {Camera} camera
 * @returns {Promise<Picture>}
 */
export function getPicture(camera) {
  return call("GET", `${pathOf(camera)}/picture`);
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

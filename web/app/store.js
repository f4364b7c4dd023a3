// The app's state: the source, the filter, and the page of events that they give.

/** @import {CameraEvent, Filter, Page, Source} from "./source.js" */

/** @type {Omit<Filter, "possible" | "cursors" | "batches">} */
export const NO_FILTER = {
  camera: "",
  labels: [],
  zone: "",
  area: null,
  hideStill: false,
  fixture: "",
};

/**
 * `page` is null until the source has answered for this filter. `listed` holds the page's events
 * that have cards, in the order of those. `failure` says why the page is not current.
 */
export const store =
  /** @type {{source: Source, filter: Filter, page: ?Page, listed: CameraEvent[], failure: string}} */ ({});

/** @type {(() => void)[]} */
const listeners = [];
let latestRequest = 0;

/** @param {Source} source */
export function connect(source) {
  // The history entry keeps the filter through a reload, which goes back to the newest events.
  const filter = { ...NO_FILTER, possible: source.possible, batches: 1, ...history.state };
  Object.assign(store, { source, filter: { ...filter, cursors: [] }, page: null });
}

/** @param {() => void} listener  Is called whenever the source has answered or failed. */
export function subscribe(listener) {
  listeners.push(listener);
}

/**
 * Returns a key that all pictures of one fixture share. It is empty for any other event.
 * @param {CameraEvent} event
 */
export function fixtureOf(event) {
  return event.fixture === undefined ? "" : `${event.fixture} ${event.camera}`;
}

function selectListed() {
  const { fixture, possible } = store.filter;
  const events = (store.page?.events ?? []).filter((event) => fixtureOf(event) === fixture);
  if (possible === "mixed") return events;
  return [
    ...events.filter((event) => !event.possible),
    ...events.filter((event) => event.possible && possible === "apart"),
  ];
}

export async function refresh() {
  const request = ++latestRequest;
  const answer = await store.source.page(store.filter).then(
    (page) => ({ page, failure: "" }),
    (error) => ({ failure: error.message }),
  );
  // The reader may have changed the filter in the meantime.
  if (request !== latestRequest) return;
  Object.assign(store, answer);
  store.listed = selectListed();
  for (const listener of listeners) listener();
}

/** @param {Partial<Filter>} change  Goes back to the first page, unless it names another. */
export function setFilter(change) {
  store.filter = { ...store.filter, cursors: [], batches: 1, ...change };
  store.page = null;
  history.replaceState(store.filter, "");
  return refresh();
}

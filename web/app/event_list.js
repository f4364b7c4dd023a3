// The lists of events and of possible events, and the buttons that page through them.

import { interleaveBlind, showBlindTile } from "./blind_tiles.js";
import { makeCard, showEventCard } from "./card.js";
import { byId, fill, keepChildren, make, part, say } from "./dom.js";
import { count, DAY_MS, now } from "./format.js";
import { setFilter, store, subscribe } from "./store.js";

/** @import {CameraEvent, Filter} from "./source.js" */

// A scan's page may hold 100,000 events, so cards are made a batch at a time.
const CARDS_PER_BATCH = 60;

/**
 * @param {HTMLElement} section
 * @param {string} heading
 * @param {boolean} possible  Whether this is the list of the possible events that are set apart.
 */
function renderSection(section, heading, possible) {
  const { filter, page, listed } = store;
  /** @param {CameraEvent} event */
  const belongs = (event) => Boolean(event.possible && filter.possible === "apart") === possible;
  const events = listed.filter(belongs);
  const total = page?.totals?.[possible ? "possible" : "confirmed"];
  // The count includes the events that are grouped under a fixture, and so have no card here.
  const passing = page?.totals && !filter.fixture ? page.events.filter(belongs) : events;
  const grouped = passing.length - events.length;
  const share = passing.length === total ? total : `${passing.length} of ${total}`;
  section.hidden = possible && !total;
  fill(part(section, "h2"), total === undefined ? heading : `${heading} (${share})`);
  say(
    part(section, ".grouped"),
    grouped ? `Grouped under the fixed things above: ${grouped}.` : "",
  );

  const room = filter.batches * CARDS_PER_BATCH;
  const entries = interleaveBlind(events.slice(0, room), possible ? [] : (page?.blind ?? []));
  keepChildren(part(section, ".cards"), entries, {
    key: (entry, index) => (Array.isArray(entry) ? `blind ${index}` : String(entry.id)),
    create: (entry) => (Array.isArray(entry) ? make("div", { className: "blind" }) : makeCard()),
    update: (tile, entry) =>
      Array.isArray(entry) ? showBlindTile(tile, entry) : showEventCard(tile, entry),
  });
  part(section, ".more").hidden = events.length <= room;
  part(section, ".more").onclick = () =>
    setFilter({ cursors: filter.cursors, batches: filter.batches + 1 });
}

function explainList() {
  const { filter, page, listed, failure } = store;
  if (failure) return `This list is not current: ${failure}`;
  // With totals, the heading already says that the list is empty.
  if (!page || page.totals || listed.length > 0) return "";
  if (page.events.length > 0) {
    return `Only ${count(page.events.length, "possible event")} on this page.`;
  }
  return filter.cursors.length > 0 ? "No older events." : "No events in the time that was watched.";
}

function render() {
  const { source, filter, page, listed } = store;
  renderSection(byId("events"), "Events", false);
  renderSection(byId("possible"), "Possible", true);
  say(byId("events-note"), explainList());
  byId("newer").hidden = filter.cursors.length === 0;
  byId("older").hidden = !page?.more;
  byId("blind-note").hidden = !(
    source.mode === "hub" &&
    listed.some(({ end_time = "" }) => Date.parse(end_time) < now() - DAY_MS)
  );
}

/**
 * Changes the filter, and takes the reader to the top of the list.
 * @param {Partial<Filter>} change
 */
export async function goToEvents(change) {
  await setFilter(change);
  byId("events-title").focus({ preventScroll: true });
  byId("events").scrollIntoView();
}

export function setUpEventList() {
  byId("newer").onclick = () => goToEvents({ cursors: store.filter.cursors.slice(0, -1) });
  byId("older").onclick = () => {
    const last = store.page?.events.at(-1);
    if (last) goToEvents({ cursors: [...store.filter.cursors, last] });
  };
  subscribe(render);
}

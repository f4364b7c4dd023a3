// One card for each fixture, however many pictures the teacher found it in.

import { makeCard, showCard } from "../app/card.js";
import { byId, fill, keepChildren, make, part } from "../app/dom.js";
import { goToEvents } from "../app/event_list.js";
import { dot } from "../app/groups.js";
import { fixtureOf, store } from "../app/store.js";

/**
 * @param {HTMLElement} card
 * @param {[string, import("../app/source.js").CameraEvent[]]} fixture  Its key and its events.
 */
function showFixture(card, [key, events]) {
  const best = events.reduce((one, other) => (other.score > one.score ? other : one));
  const sure = events.filter((event) => !event.possible).length;
  const open = store.filter.fixture === key;
  showCard(card, {
    snapshot: best.snapshot,
    title: [dot(best.labels[0]), make("b", {}, [`Seen as: ${best.labels[0]}`])],
    lines: [
      `${best.camera} · in ${sure} pictures, and possibly ${events.length - sure} more`,
      open ? "Back to the other events" : "Show its pictures",
    ],
    onclick: () => goToEvents({ fixture: open ? "" : key }),
  });
}

export function renderFixtures() {
  const fixtures = [...Map.groupBy(store.page?.events.filter(fixtureOf) ?? [], fixtureOf)];
  const section = byId("fixtures");
  section.hidden = fixtures.length === 0;
  fill(part(section, "h2"), `Fixed things that repeat (${fixtures.length})`);
  keepChildren(part(section, ".cards"), fixtures, {
    key: ([key]) => key,
    create: makeCard,
    update: showFixture,
  });
}

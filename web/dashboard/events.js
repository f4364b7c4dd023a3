// The list of events, a page at a time, with blind time in its place among them.

import { explain, getEvents, now } from "./api.js";
import { byId, fill, isPressed, keepChildren, make, part, say, setUpToggle } from "./dom.js";
import { describeVisit, kindOf, snapshotOf, title } from "./labels.js";
import { overlayPaths } from "./paths.js";
import { play, updatePlayer } from "./player.js";
import { count, DAY_MS, formatLength, formatTime, lengthOf } from "./words.js";

/** @import {Blind, Camera, Page, Visit} from "./api.js" */

const CARDS_PER_PAGE = 24;
const MOST_BLIND_LINES = 4;

const cameraChoice = /** @type {HTMLSelectElement} */ (byId("camera"));
/** @type {?Page} */
let page = null;
/**
 * The last event of each newer page.
 * @type {Visit[]}
 */
let turns = [];
/** @type {Visit[]} */
let shown = [];
let latestRequest = 0;

/**
 * Merges blind periods with no event between them, or those of 200 cameras would bury the events.
 * @param {Page} page
 */
function entriesOf({ visits, more, blind }) {
  const [newer, oldest] = [turns.at(-1), more ? visits.at(-1) : undefined];
  const from = oldest ? Date.parse(oldest.start_time) : -Infinity;
  const to = newer ? Date.parse(newer.start_time) : Infinity;
  const stretches = blind
    .filter(({ camera }) => !cameraChoice.value || camera === cameraChoice.value)
    .map((stretch) => ({ time: Date.parse(stretch.end_time), item: stretch }))
    .filter(({ time }) => time > from && time <= to);
  /** @type {{time: number, item: Visit | Blind}[]} */
  const all = [
    ...shown.map((visit) => ({ time: Date.parse(visit.start_time), item: visit })),
    ...stretches,
  ];
  /** @type {(Visit | Blind[])[]} */
  const entries = [];
  for (const { item } of all.sort((a, b) => b.time - a.time)) {
    const last = entries.at(-1);
    if ("id" in item) entries.push(item);
    else if (Array.isArray(last)) last.push(item);
    else entries.push([item]);
  }
  return entries;
}

/**
 * @param {HTMLElement} tile
 * @param {Blind[]} stretches
 */
function showBlind(tile, stretches) {
  const longest = stretches.toSorted((a, b) => lengthOf(b) - lengthOf(a));
  const lines = longest
    .slice(0, MOST_BLIND_LINES)
    .map((stretch) =>
      make("li", {}, [
        make("b", {}, [stretch.camera]),
        ` for ${formatLength(lengthOf(stretch))}, from ${formatTime(stretch.start_time)}`,
      ]),
    );
  const rest = longest.length - lines.length;
  if (rest > 0) lines.push(make("li", {}, [`and ${count(rest, "shorter break")}`]));
  fill(
    tile,
    make("b", {}, ["Blind"]),
    make("ul", {}, lines),
    make("span", { className: "legend" }, ["Anything may have happened in this time."]),
  );
}

function makeCard() {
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
 * @param {Visit} visit
 */
function showVisit(card, visit) {
  const image = /** @type {HTMLImageElement} */ (part(card, "img"));
  const source = snapshotOf(visit);
  image.hidden = !source;
  if (source && image.getAttribute("src") !== source) image.setAttribute("src", source);
  overlayPaths(image, visit.subjects, kindOf);
  part(card, ".picture span").ariaHidden = String(Boolean(source));
  fill(part(card, ".title"), ...title(visit));
  fill(part(card, ".legend"), describeVisit(visit));
  card.classList.toggle("possible", Boolean(visit.possible));
  card.onclick = () => play(visit, shown);
}

function render() {
  const visits = page?.visits ?? [];
  const possible = visits.filter((visit) => visit.possible).length;
  shown = visits.filter((visit) => !visit.possible || isPressed(byId("show-possible")));
  const entries = page ? entriesOf(page) : [];
  keepChildren(byId("event-list"), entries, {
    key: (entry, index) => (Array.isArray(entry) ? `blind ${index}` : String(entry.id)),
    create: (entry) => (Array.isArray(entry) ? make("div", { className: "blind" }) : makeCard()),
    update: (tile, entry) =>
      Array.isArray(entry) ? showBlind(tile, entry) : showVisit(tile, entry),
  });
  fill(byId("show-possible"), possible > 0 ? `Possible (${possible})` : "Possible");
  byId("newer").hidden = turns.length === 0;
  byId("older").hidden = !page?.more;
  byId("blind-note").hidden = !shown.some((visit) => Date.parse(visit.end_time) < now() - DAY_MS);

  let note = turns.length > 0 ? "No older events." : "No events in the time that was watched.";
  if (possible > 0) note = `Only ${count(possible, "possible event")} on this page.`;
  say(byId("events-note"), page && shown.length === 0 ? note : "");
}

export async function refreshEvents() {
  const request = ++latestRequest;
  const choice = { camera: cameraChoice.value, limit: CARDS_PER_PAGE, before: turns.at(-1)?.id };
  try {
    const answer = await getEvents(choice);
    // The reader may have chosen another page in the meantime.
    if (request !== latestRequest) return;
    page = answer;
    render();
    updatePlayer(page.visits);
  } catch (error) {
    if (request !== latestRequest) return;
    // The previous page's events must not be shown as if they were this page's.
    if (!page) render();
    say(byId("events-note"), `This list is not current: ${explain(error)}`);
  }
}

/** @param {Visit[]} newTurns */
function turnTo(newTurns) {
  turns = newTurns;
  page = null;
  return refreshEvents();
}

/** @param {Visit[]} newTurns */
async function goTo(newTurns) {
  await turnTo(newTurns);
  byId("events-title").focus({ preventScroll: true });
  byId("events").scrollIntoView();
}

/** @param {string} name */
export function showEventsOf(name) {
  cameraChoice.value = name;
  goTo([]);
}

/** @param {Camera[]} cameras */
export function offerCameras(cameras) {
  // A camera that was removed keeps its events, so it stays while it is chosen.
  const names = new Set(["", ...cameras.map(({ name }) => name), cameraChoice.value]);
  keepChildren(cameraChoice, [...names], {
    key: (name) => name,
    create: (name) => new Option(name || "All cameras", name),
  });
  cameraChoice.hidden = names.size <= 2 && !cameraChoice.value;
}

export function setUpEvents() {
  cameraChoice.onchange = () => turnTo([]);
  setUpToggle(byId("show-possible"), render);
  byId("newer").onclick = () => goTo(turns.slice(0, -1));
  byId("older").onclick = () => {
    const last = page?.visits.at(-1);
    if (last && last.id !== turns.at(-1)?.id) goTo([...turns, last]);
  };
}

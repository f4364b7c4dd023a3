// The report of a scan. Names come from users' files, so they are only ever set as text.

import { byId, make, makeShape } from "./dashboard/dom.js";
import { listSubjects, overlayPaths } from "./dashboard/paths.js";

/**
 * @typedef {[number, number, number, number]} Box  Left, top, width and height, as fractions.
 * @typedef {{camera: string, file: string, start_s: number, end_s: number, labels: string[],
 *   score: number, snapshot: ?string, clip: ?string, clip_start_s?: number, start_time?: string,
 *   still?: boolean, repeats?: boolean, vanished?: string[], possible: boolean, picture: boolean,
 *   fixture?: number, runs_on?: boolean, zones?: string[], places: Box[],
 *   subjects?: import("./dashboard/paths.js").Subject[]}} Visit
 * @typedef {{name: string, camera: string, picture: boolean, skipped: boolean, start_time: ?string,
 *   scanned: [number, number][], asked: number[]}} Source
 * @typedef {{file: string, reason: string}} Problem
 * @typedef {{name: string, ignore: boolean, polygon: [number, number][]}} Zone
 * @typedef {{camera: string, medium: string, started_from: ?string, trained: number, refused: number,
 *   open: ?string, analysed: number, taught: number, audit: {skipped: number, checked: number,
 *   occupied: number, missed_share: number, missed_share_bound: number}}} Gate
 * @typedef {{written_s: number, kinds: Record<string, string>, files: Source[], events: Visit[],
 *   cameras: {name: string, view: string, zones: Zone[]}[],
 *   scenery: {camera: string, label: string, bbox: Box}[],
 *   text: {found: string, details: string, cost: string, misses: string, pictures: string,
 *     recall: string, gate: string, unfinished: string},
 *   summary: {state: string, teacher: string, looked_for: string, seconds: Record<string, number>,
 *     gate: {recall: ?number, cameras: Gate[]},
 *     files: {listed: number, failed: Problem[], warnings: Problem[]}}}} Results
 * @typedef {{camera: string, labels: string[], zone: string, area: ?Box, hideStill: boolean,
 *   fixture: string, pages: number}} Filter
 */

const CARDS_PER_PAGE = 60;
// More marks than this cannot be told apart, and only slow the page.
const MOST_MARKS = 3000;
const MOST_PATHS = 200;
const MOST_TIMELINES = 40;
const MOST_LISTED = 500;
const LEAD_IN_S = 2;
const RELOAD_MS = 5000;
// A scan that has not rewritten the page for this long was probably killed.
const STALE_S = 900;
// With fewer audits than this, a bound on misses tells a reader nothing.
const CHECKS_WORTH_A_BOUND = 7;
const LEAST_DRAG = 0.01;
const DAY_S = 86400;
const AXIS_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200];
const MOST_AXIS_LABELS = 8;

/** @type {Results} */
const results = JSON.parse(byId("results").textContent);
const player = /** @type {HTMLDialogElement} */ (byId("player"));
const cameraChoice = /** @type {HTMLSelectElement} */ (byId("camera"));
const zoneChoice = /** @type {HTMLSelectElement} */ (byId("zone"));
const hideStillChoice = /** @type {HTMLInputElement} */ (byId("hide-still"));

/** @type {Filter} */
const NO_FILTER = {
  camera: "",
  labels: [],
  zone: "",
  area: null,
  hideStill: false,
  fixture: "",
  pages: 1,
};
// The history entry keeps the filter through the reloads of a running scan.
/** @type {Filter} */
let filter = history.state ?? NO_FILTER;
/** @type {Visit[]} */
let shown = [];
const filesByCamera = Map.groupBy(results.files, (file) => file.camera);
/** @type {Map<string, ReturnType<typeof makeTimeline>>} */
const timelines = new Map();
let playing = 0;
/** @type {?[number, number]} */
let dragStart = null;

// Words and numbers.

/** @param {number} seconds */
function formatOffset(seconds) {
  const whole = Math.floor(seconds);
  /** @param {number} value */
  const pad = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  if (whole < 3600) return `${Math.floor(whole / 60)}:${pad(whole)}`;
  return `${Math.floor(whole / 3600)}:${pad(whole / 60)}:${pad(whole)}`;
}

/**
 * A camera's clock is shown as it reads, never moved to the reader's zone.
 * @param {string} time
 */
function clockSeconds(time) {
  return Date.parse(`${time.replace("Z", "")}Z`) / 1000;
}

/** @param {Visit} visit */
function describeTime(visit) {
  const parts = [];
  if (visit.start_time) {
    const zone = visit.start_time.endsWith("Z") ? " UTC" : "";
    parts.push(visit.start_time.slice(0, 19).replace("T", " ") + zone);
  }
  if (!visit.picture) {
    const length = Math.max(1, Math.round(visit.end_s - visit.start_s));
    parts.push(
      `at ${formatOffset(visit.start_s)}`,
      `for ${length < 60 ? `${length} s` : formatOffset(length)}`,
    );
  }
  return [...parts, `${Math.round(visit.score * 100)}% sure`].join(" · ");
}

/** @param {string} label */
function kindOf(label) {
  return Object.hasOwn(results.kinds, label) ? results.kinds[label] : "other";
}

/** @param {string} label */
function dot(label) {
  return make("i", { className: `dot ${kindOf(label)}` });
}

/** @param {Visit} visit */
function title(visit) {
  const badges = [
    ...(visit.still ? ["never moved"] : []),
    ...(visit.repeats ? ["keeps repeating"] : []),
    ...(visit.runs_on ? ["runs into the next file"] : []),
    ...(visit.zones ?? []),
    ...(visit.vanished ?? []).map((label) => `${label} left`),
  ];
  return [
    dot(visit.labels[0]),
    make("b", {}, [visit.labels.join(", ")]),
    ...badges.map((badge) => make("span", { className: "badge" }, [badge])),
  ];
}

/** @param {string[]} names */
function tally(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

// Filtering.

/**
 * @param {Box} a
 * @param {Box} b
 */
function meet(a, b) {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

/** @param {{camera: string}} item */
function onChosenCamera(item) {
  return !filter.camera || item.camera === filter.camera;
}

/**
 * Returns a key that all pictures of one fixture share. It is empty for any other event.
 * @param {Visit} visit
 */
function fixtureOf(visit) {
  return visit.fixture === undefined ? "" : `${visit.fixture} ${visit.camera}`;
}

/** @param {Visit} visit */
function passes(visit) {
  const { labels, zone, area, hideStill } = filter;
  return (
    onChosenCamera(visit) &&
    (!zone || (visit.zones ?? []).includes(zone)) &&
    (labels.length === 0 || visit.labels.some((label) => labels.includes(label))) &&
    (!area || visit.places.some((place) => meet(place, area))) &&
    !(hideStill && (visit.still || visit.repeats))
  );
}

/** @param {Partial<Filter>} change */
function setFilter(change) {
  filter = { ...filter, pages: 1, ...change };
  history.replaceState(filter, "");
  render();
}

function renderFilters() {
  cameraChoice.value = filter.camera;
  zoneChoice.value = filter.zone;
  hideStillChoice.checked = filter.hideStill;
  for (const chip of byId("labels").querySelectorAll("button")) {
    chip.ariaPressed = String(filter.labels.includes(chip.value));
  }
  byId("clear").hidden = !(
    filter.camera ||
    filter.labels.length ||
    filter.zone ||
    filter.fixture ||
    filter.area ||
    filter.hideStill
  );
}

function setUpFilters() {
  cameraChoice.hidden = results.cameras.length < 2;
  cameraChoice.append(new Option("All cameras", ""));
  for (const { name } of results.cameras) cameraChoice.append(new Option(name, name));
  cameraChoice.onchange = () => setFilter({ camera: cameraChoice.value, area: null });

  // Like the headline, every count covers only the events in events.json.
  const visits = results.events.filter((visit) => !visit.possible);
  const zones = tally(visits.flatMap((visit) => visit.zones ?? []));
  zoneChoice.hidden = zones.length === 0;
  zoneChoice.append(new Option("All zones", ""));
  for (const [zone, count] of zones) zoneChoice.append(new Option(`${zone} ${count}`, zone));
  zoneChoice.onchange = () => setFilter({ zone: zoneChoice.value });

  for (const [label, count] of tally(visits.flatMap((visit) => visit.labels))) {
    const toggle = () => {
      const others = filter.labels.filter((other) => other !== label);
      setFilter({ labels: filter.labels.includes(label) ? others : [...others, label] });
    };
    byId("labels").append(
      make("button", { type: "button", value: label, onclick: toggle }, [
        dot(label),
        `${label} ${count}`,
      ]),
    );
  }
  byId("hide-still-label").hidden = !results.events.some((visit) => visit.still || visit.repeats);
  hideStillChoice.onchange = () => setFilter({ hideStill: hideStillChoice.checked });
  byId("clear").onclick = () => setFilter(NO_FILTER);
}

// The time line.

/**
 * Places one camera's files by the clock if all have one, and otherwise end to end.
 * @param {Source[]} files
 */
function layOut(files) {
  const byClock = files.every((file) => file.start_time);
  /** @type {Map<string, number>} */
  const origins = new Map();
  let start = Infinity;
  let end = 0;
  for (const file of files) {
    const origin = byClock ? clockSeconds(file.start_time ?? "") : end;
    origins.set(file.name, origin);
    start = Math.min(start, origin + file.scanned[0][0]);
    end = Math.max(end, origin + (file.picture ? 1 : file.scanned[file.scanned.length - 1][1]));
  }
  const length = Math.max(end - start, 1);
  /**
   * @param {string} file
   * @param {number} seconds
   */
  const percent = (file, seconds) => (100 * ((origins.get(file) ?? 0) + seconds - start)) / length;
  return { byClock, start, length, percent, byPicture: files.every((file) => file.picture) };
}

/** @param {ReturnType<typeof layOut>} layout */
function makeAxis({ byClock, byPicture, start, length }) {
  const least = length / MOST_AXIS_LABELS;
  const step = AXIS_STEPS_S.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY_S) * DAY_S;
  /** @param {number} seconds */
  const caption = (seconds) => {
    if (!byClock) return byPicture ? `picture ${seconds + 1}` : formatOffset(seconds);
    const clock = new Date(seconds * 1000).toISOString();
    if (seconds % DAY_S === 0) return clock.slice(0, 10);
    return clock.slice(11, step < 60 ? 19 : 16);
  };
  const axis = make("div", { className: "axis" });
  // A label that starts any later would be cut off.
  const last = start + 0.93 * length;
  for (let seconds = Math.ceil(start / step) * step; seconds < last; seconds += step) {
    const label = axis.appendChild(make("span", {}, [caption(seconds)]));
    label.style.left = `${(100 * (seconds - start)) / length}%`;
  }
  return axis;
}

/**
 * Puts a stretch of a file on a track, unless a mark of the same style is already there.
 * Thousands of pictures can fall on the same pixel.
 * @param {HTMLElement} track
 * @param {ReturnType<typeof layOut>} layout
 */
function placerFor(track, layout) {
  const drawn = new Set();
  /**
   * @param {string} style
   * @param {string} file
   * @param {[number, number]} stretch
   * @param {() => HTMLElement} create
   */
  return (style, file, [from, to], create) => {
    const left = layout.percent(file, from);
    const width = layout.percent(file, to) - left;
    const spot = `${style} ${Math.round(10 * left)} ${Math.round(10 * width)}`;
    if (drawn.has(spot)) return;
    drawn.add(spot);
    const element = track.appendChild(create());
    element.className = style;
    element.style.left = `min(${left}%, 100% - 5px)`;
    element.style.width = `${width}%`;
  };
}

/**
 * One camera's time line, without its events.
 * @param {Source[]} files
 */
function makeTimeline(files) {
  const layout = layOut(files);
  const track = make("div", { className: "track gap" });
  const place = placerFor(track, layout);
  const ticks = new Set();
  for (const file of files) {
    for (const [from, to] of file.scanned) {
      place(file.skipped ? "skipped" : "scanned", file.name, [from, file.picture ? 1 : to], () =>
        make("div", { title: file.name }),
      );
    }
    for (const seconds of file.asked)
      ticks.add(Math.round(10 * layout.percent(file.name, seconds)));
  }
  track
    .appendChild(makeShape("svg", { viewBox: "0 0 1000 1", preserveAspectRatio: "none" }))
    .append(makeShape("path", { d: [...ticks].map((tick) => `M${tick} 0v1`).join("") }));
  const joined = layout.byClock || files.length === 1 ? "" : ` (${files.length} files, end to end)`;
  const element = make("div", {}, [files[0].camera + joined, track, makeAxis(layout)]);
  return { element, track, layout };
}

/**
 * @param {string} camera
 * @param {Visit[]} visits
 */
function markTimeline(camera, visits) {
  const timeline = timelines.get(camera) ?? makeTimeline(filesByCamera.get(camera) ?? []);
  timelines.set(camera, timeline);
  for (const mark of timeline.track.querySelectorAll(".mark")) mark.remove();
  const place = placerFor(timeline.track, timeline.layout);
  for (const visit of visits) {
    const minor = visit.possible || visit.still || visit.repeats ? " minor" : "";
    place(`mark ${kindOf(visit.labels[0])}${minor}`, visit.file, [visit.start_s, visit.end_s], () =>
      make("button", {
        type: "button",
        title: `${visit.labels.join(", ")} · ${describeTime(visit)}`,
        tabIndex: -1,
        onclick: () => play(shown.indexOf(visit)),
      }),
    );
  }
  return timeline.element;
}

function renderTimelines() {
  const visits = Map.groupBy(shown, (visit) => visit.camera);
  const cameras = [...filesByCamera.keys()].filter((camera) => onChosenCamera({ camera }));
  const others = cameras.length - MOST_TIMELINES;
  byId("timelines").replaceChildren(
    ...cameras
      .slice(0, MOST_TIMELINES)
      .map((camera) => markTimeline(camera, visits.get(camera) ?? [])),
    others > 0 ? `To see one of the other ${others} cameras, choose it below.` : "",
  );
}

// The view, and dragging a box over it.

function viewedCamera() {
  return results.cameras.find(({ name }) => name === filter.camera) ?? results.cameras.at(0);
}

/** @param {?Box} area */
function showArea(area) {
  const element = byId("area");
  element.hidden = !area;
  if (!area) return;
  const [left, top, width, height] = area.map((fraction) => `${100 * fraction}%`);
  Object.assign(element.style, { left, top, width, height });
}

function renderView() {
  const camera = viewedCamera();
  byId("where").hidden = !camera;
  if (!camera) return;
  const picture = /** @type {HTMLImageElement} */ (byId("view-picture"));
  picture.src = camera.view;
  const visits = shown.filter((visit) => visit.camera === camera.name && !visit.possible);
  const subjects = visits.flatMap((visit) => visit.subjects ?? []);
  overlayPaths(picture, subjects.slice(0, MOST_PATHS), kindOf);
  /**
   * @param {Box} box
   * @param {string} style
   */
  const outline = ([x, y, width, height], style) =>
    makeShape("rect", { x, y, width, height, class: style });
  const places = visits
    .filter((visit) => visit.picture)
    .flatMap((visit) => visit.places.map((box) => ({ box, kind: kindOf(visit.labels[0]) })));
  // The more boxes there are, the fainter each is, or they would bury the view.
  byId("view-marks").style.strokeOpacity = String(
    Math.min(0.6, Math.max(0.04, 40 / places.length)),
  );
  byId("view-marks").replaceChildren(
    ...places.slice(0, MOST_MARKS).map(({ box, kind }) => outline(box, kind)),
    ...results.scenery
      .filter((thing) => thing.camera === camera.name)
      .map((thing) => outline(thing.bbox, "scenery")),
    ...camera.zones.map((zone) =>
      makeShape("polygon", {
        points: zone.polygon.join(" "),
        class: zone.ignore ? "ignored" : "watched",
      }),
    ),
  );
  showArea(filter.area);
  const name = results.cameras.length > 1 ? `${camera.name}. ` : "";
  const zones = camera.zones.map(
    (zone) => `${zone.name} (${zone.ignore ? "ignored, red" : "watched, yellow"})`,
  );
  byId("view-hint").textContent =
    name +
    (subjects.length > MOST_PATHS ? `The first ${MOST_PATHS} of ${subjects.length} paths. ` : "") +
    (zones.length > 0 ? `Zones: ${zones.join(", ")}. ` : "") +
    (filter.area
      ? "Click the view to drop the box."
      : "Drag a box to see only what passed through it.");
}

function setUpDragging() {
  const view = byId("view");
  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  const pointAt = (event) => {
    const bounds = view.getBoundingClientRect();
    /** @param {number} fraction */
    const inside = (fraction) => Math.min(1, Math.max(0, fraction));
    return [
      inside((event.clientX - bounds.left) / bounds.width),
      inside((event.clientY - bounds.top) / bounds.height),
    ];
  };
  /**
   * @param {PointerEvent} event
   * @returns {?Box}
   */
  const dragged = (event) => {
    if (!dragStart) return null;
    const [x, y] = pointAt(event);
    const [width, height] = [Math.abs(x - dragStart[0]), Math.abs(y - dragStart[1])];
    if (Math.max(width, height) < LEAST_DRAG) return null;
    return [Math.min(x, dragStart[0]), Math.min(y, dragStart[1]), width, height];
  };
  view.onpointerdown = (event) => {
    dragStart = pointAt(event);
    view.setPointerCapture(event.pointerId);
  };
  view.onpointermove = (event) => dragStart && showArea(dragged(event));
  view.onpointerup = (event) => {
    const area = dragged(event);
    dragStart = null;
    // A box means nothing on another camera's view.
    setFilter(
      area && results.cameras.length > 1 ? { area, camera: viewedCamera()?.name } : { area },
    );
  };
}

// The cards and the player.

/** @param {Visit} visit */
function makeCard(visit) {
  const image = visit.snapshot && make("img", { loading: "lazy", src: visit.snapshot, alt: "" });
  const picture = make("span", { className: "picture" }, [
    image || (results.summary.state === "running" ? "Still going on" : "No picture"),
  ]);
  if (image) overlayPaths(image, visit.subjects ?? [], kindOf);
  return make(
    "button",
    { type: "button", className: "card", onclick: () => play(shown.indexOf(visit)) },
    [
      picture,
      make("span", {}, title(visit)),
      make("span", { className: "legend" }, [describeTime(visit)]),
      ...(results.summary.files.listed > 1
        ? [make("span", { className: "legend" }, [visit.file])]
        : []),
    ],
  );
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {boolean} possible
 * @param {Visit[]} passing  All that pass the filter, including those grouped under a fixture.
 */
function renderCards(id, heading, possible, passing) {
  const section = byId(id);
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement} */ (section.querySelector(selector));
  /** @param {Visit} visit */
  const belongs = (visit) => visit.possible === possible;
  const total = results.events.filter(belongs).length;
  const visits = shown.filter(belongs);
  const count = filter.fixture ? visits.length : passing.filter(belongs).length;
  const room = filter.pages * CARDS_PER_PAGE;
  section.hidden = possible && total === 0;
  part("h2").textContent = `${heading} (${count === total ? total : `${count} of ${total}`})`;
  part(".grouped").textContent =
    count > visits.length ? `Grouped under the fixed things above: ${count - visits.length}.` : "";
  part(".cards").replaceChildren(...visits.slice(0, room).map(makeCard));
  part(".more").hidden = visits.length <= room;
  part(".more").onclick = () => setFilter({ pages: filter.pages + 1 });
}

/**
 * Shows one card for each fixture, however many pictures the teacher found it in.
 * @param {Visit[]} passing
 */
function renderFixtures(passing) {
  const visits = passing.filter(fixtureOf);
  const cards = [...Map.groupBy(visits, fixtureOf)].map(([fixture, own]) => {
    const best = own.reduce((one, other) => (other.score > one.score ? other : one));
    const sure = own.filter((visit) => !visit.possible).length;
    const open = filter.fixture === fixture;
    const toggle = () => {
      setFilter({ fixture: open ? "" : fixture });
      byId("events").scrollIntoView();
    };
    return make("button", { type: "button", className: "card", onclick: toggle }, [
      make("img", { className: "picture", src: best.snapshot ?? "", alt: "" }),
      make("span", {}, [dot(best.labels[0]), make("b", {}, [`Seen as: ${best.labels[0]}`])]),
      make("span", { className: "legend" }, [
        `${best.camera} · in ${sure} pictures, and possibly ${own.length - sure} more`,
      ]),
      make("span", { className: "legend" }, [
        open ? "Back to the other events" : "Show its pictures",
      ]),
    ]);
  });
  const section = byId("fixtures");
  section.hidden = cards.length === 0;
  section.querySelector("h2")?.replaceChildren(`Fixed things that repeat (${cards.length})`);
  section.querySelector(".cards")?.replaceChildren(...cards);
}

/** @param {Visit} visit */
function makeStage(visit) {
  if (!visit.clip)
    return visit.snapshot ? make("img", { src: visit.snapshot, alt: "The best frame" }) : "";
  // A copied clip starts at a keyframe, which may be long before the event.
  const skip = Math.max(0, visit.start_s - LEAD_IN_S - (visit.clip_start_s ?? 0));
  return make("video", {
    src: `${visit.clip}#t=${skip.toFixed(1)}`,
    poster: visit.snapshot ?? "",
    controls: true,
    autoplay: true,
    muted: true,
    playsInline: true,
  });
}

/** @param {number} index */
function play(index) {
  if (index < 0 || index >= shown.length) return;
  playing = index;
  const visit = shown[index];
  byId("player-title").replaceChildren(visit.possible ? "Possible: " : "", ...title(visit));
  byId("player-detail").textContent = `${visit.file} · ${describeTime(visit)}`;
  const media = makeStage(visit);
  byId("stage").replaceChildren(media);
  if (media) overlayPaths(media, visit.subjects ?? [], kindOf);
  byId("subjects").replaceChildren(...listSubjects(visit, kindOf));
  byId("player-links").replaceChildren(
    ...(visit.snapshot
      ? [make("a", { href: visit.snapshot, target: "_blank" }, ["Open the picture"])]
      : []),
    ...(visit.clip ? [make("a", { href: visit.clip, target: "_blank" }, ["Open the clip"])] : []),
  );
  byId("previous").toggleAttribute("disabled", index === 0);
  byId("next").toggleAttribute("disabled", index === shown.length - 1);
  if (!player.open) player.showModal();
}

function setUpPlayer() {
  byId("previous").onclick = () => play(playing - 1);
  byId("next").onclick = () => play(playing + 1);
  byId("close").onclick = () => player.close();
  player.onclose = () => byId("stage").replaceChildren();
  document.onkeydown = (event) => {
    // On the video itself, the arrows seek.
    if (!player.open || event.target instanceof HTMLVideoElement) return;
    if (event.key === "ArrowLeft") play(playing - 1);
    if (event.key === "ArrowRight") play(playing + 1);
  };
}

// The parts that no filter changes.

function describeScan() {
  const { summary, text, cameras, files } = results;
  let subject = cameras.length === 1 ? cameras[0].name : `${cameras.length} cameras`;
  if (files.length === 1) subject = files[0].name;
  byId("subject").textContent = subject;
  document.title = `${subject} · Eyelid`;
  byId("found").textContent = text.found;
  byId("details").textContent = text.details;
  const { teacher, training, decode, gate } = summary.seconds;
  const times = Object.entries({ teacher, training, decoding: decode, gate });
  byId("cost").textContent = `${text.cost} Time in each part: ${times
    .map(([part, seconds]) => `${part} ${seconds.toFixed(1)} s`)
    .join(", ")}.`;
  for (const fact of /** @type {const} */ (["misses", "pictures", "recall", "gate"])) {
    byId(fact).textContent = text[fact];
    byId(fact).hidden = !text[fact];
    byId(fact).previousElementSibling?.toggleAttribute("hidden", !text[fact]);
  }
  byId("skipped-key").hidden = !files.some((file) => file.skipped);
  byId("method").textContent = `Looked for: ${summary.looked_for}. Teacher: ${summary.teacher}.`;

  const problems = [
    ...summary.files.failed.map((problem) => ({ ...problem, verdict: "could not be scanned" })),
    ...summary.files.warnings.map((problem) => ({ ...problem, verdict: "was scanned, but" })),
  ];
  byId("problems").hidden = problems.length === 0;
  for (const { file, verdict, reason } of problems.slice(0, MOST_LISTED)) {
    byId("problem-list").append(make("li", {}, [make("b", {}, [file]), ` ${verdict}: ${reason}`]));
  }
  if (problems.length > MOST_LISTED)
    byId("problem-list").append(make("li", {}, [`All ${problems.length} are in summary.json.`]));

  byId("scenery").hidden = results.scenery.length === 0;
  for (const [camera, things] of Map.groupBy(results.scenery, (thing) => thing.camera)) {
    const counts = tally(things.map((thing) => thing.label)).map(
      ([label, count]) => `${label} ${count}`,
    );
    byId("scenery-list").append(make("li", {}, [`${camera}: ${counts.join(", ")}`]));
  }
}

/** @param {Gate} gate */
function describeGate({
  camera,
  medium,
  started_from,
  trained,
  refused,
  open,
  analysed,
  taught,
  audit,
}) {
  /** @param {number} share */
  const percent = (share) => `${(Math.ceil(1000 * share) / 10).toFixed(1)}%`;
  let missed = `about ${percent(audit.missed_share)}, at most ${percent(audit.missed_share_bound)}`;
  if (audit.checked < CHECKS_WORTH_A_BOUND) missed = "too few checks";
  if (audit.skipped === 0) missed = "nothing to audit";
  return [
    camera,
    medium,
    started_from ? "warm" : "cold",
    `${taught} of ${analysed}`,
    refused > 0 ? `${trained}, of which ${refused} refused` : `${trained}`,
    `${audit.occupied} in ${audit.checked}`,
    missed,
    open ? `open: ${open.replace("_", " ")}` : "filtering",
  ];
}

// With one gate, the table would only repeat the sentences above it.
function describeGates() {
  const { recall, cameras } = results.summary.gate;
  byId("gates").hidden = recall === null || cameras.length < 2;
  for (const gate of cameras) {
    byId("gate-rows").append(
      make(
        "tr",
        {},
        describeGate(gate).map((text) => make("td", {}, [text])),
      ),
    );
  }
}

function followScan() {
  let notice = results.text.unfinished;
  if (results.summary.state === "running") {
    const stale = Date.now() / 1000 - results.written_s > STALE_S;
    notice = stale
      ? `The scan has not finished, and seems to have stopped. These results are incomplete. ${notice}`
      : `The scan is still running, and this page refreshes itself. ${notice}`;
    // A page that is slow to load reloads less often, so that it stays usable.
    const wait = Math.max(RELOAD_MS, 20 * performance.now());
    if (!stale) setInterval(() => player.open || dragStart || location.reload(), wait);
  }
  byId("state").textContent = notice;
  byId("state").hidden = !notice;
}

function render() {
  const passing = results.events.filter(passes);
  const listed = passing.filter((visit) => fixtureOf(visit) === filter.fixture);
  shown = [
    ...listed.filter((visit) => !visit.possible),
    ...listed.filter((visit) => visit.possible),
  ];
  renderFilters();
  renderTimelines();
  renderView();
  renderCards("events", "Events", false, passing);
  renderFixtures(passing);
  renderCards("possible", "Possible", true, passing);
}

describeScan();
describeGates();
followScan();
setUpFilters();
setUpDragging();
setUpPlayer();
render();

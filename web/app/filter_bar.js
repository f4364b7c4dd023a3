// The controls that set the filter. Each is shown only if the source has choices for it.

import { byId, fill, keepChildren, make } from "./dom.js";
import { dot } from "./groups.js";
import { NO_FILTER, setFilter, store, subscribe } from "./store.js";

const cameraChoice = /** @type {HTMLSelectElement} */ (byId("camera"));
const zoneChoice = /** @type {HTMLSelectElement} */ (byId("zone"));
const hideStillChoice = /** @type {HTMLInputElement} */ (byId("hide-still"));

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options  The value and the text of each.
 * @param {string} chosen
 */
function offer(select, options, chosen) {
  keepChildren(select, options, {
    key: ([value]) => value,
    create: ([value]) => new Option("", value),
    update: (option, [, text]) => fill(option, text),
  });
  // Setting the value would disturb a reader who has the list open.
  if (select.value !== chosen) select.value = chosen;
}

/** @param {string} label */
function toggleLabel(label) {
  const { labels } = store.filter;
  const others = labels.filter((other) => other !== label);
  setFilter({ labels: labels.includes(label) ? others : [...others, label] });
}

function togglePossible() {
  const { possible, cursors } = store.filter;
  setFilter({ possible: possible === "mixed" ? "hidden" : "mixed", cursors });
}

function render() {
  const { source, filter, page } = store;
  const { cameras, labels, zones, still } = source.choices();
  // A camera that was removed keeps its events, so it stays while it is chosen.
  const names = [...new Set(["", ...cameras, filter.camera])];
  const cameraOptions = names.map((name) => [name, name || "All cameras"]);
  offer(cameraChoice, cameraOptions, filter.camera);
  cameraChoice.hidden = cameras.length < 2 && !filter.camera;

  const zoneOptions = zones.map(([zone, events]) => [zone, `${zone} ${events}`]);
  offer(zoneChoice, [["", "All zones"], ...zoneOptions], filter.zone);
  zoneChoice.hidden = zones.length === 0;

  keepChildren(byId("labels"), labels, {
    key: ([label]) => label,
    create: ([value]) =>
      make("button", { type: "button", value, onclick: () => toggleLabel(value) }),
    update: (chip, [label, events]) => {
      fill(chip, dot(label), `${label} ${events}`);
      chip.ariaPressed = String(filter.labels.includes(label));
    },
  });
  byId("hide-still-label").hidden = !still;
  hideStillChoice.checked = filter.hideStill;

  const possible = page?.events.filter((event) => event.possible).length;
  fill(byId("show-possible"), possible ? `Possible events (${possible})` : "Possible events");
  byId("show-possible").ariaPressed = String(filter.possible === "mixed");
  byId("show-possible").hidden = filter.possible === "apart";
  byId("clear").hidden = JSON.stringify({ ...filter, ...NO_FILTER }) === JSON.stringify(filter);
}

export function setUpFilterBar() {
  cameraChoice.onchange = () => setFilter({ camera: cameraChoice.value, area: null });
  zoneChoice.onchange = () => setFilter({ zone: zoneChoice.value });
  hideStillChoice.onchange = () => setFilter({ hideStill: hideStillChoice.checked });
  byId("show-possible").onclick = togglePossible;
  byId("clear").onclick = () => setFilter(NO_FILTER);
  subscribe(render);
}

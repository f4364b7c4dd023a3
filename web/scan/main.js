// The report of a scan.

import { startApp } from "../app/app.js";
import { setGroups } from "../app/groups.js";
import { refresh, subscribe } from "../app/store.js";
import { renderFixtures } from "./fixtures.js";
import { showGates } from "./gates.js";
import { isDragging, setUpRegionSearch } from "./region_search.js";
import { results } from "./results.js";
import { embeddedSource } from "./source.js";
import { isRunning, showSummary } from "./summary.js";
import { renderTimelines } from "./timelines.js";

const LEAST_RELOAD_MS = 5000;
// A page that is slow to load reloads less often, so that it is usable for most of the time.
const RELOAD_PER_LOAD_TIME = 20;

setGroups(results.groups);
startApp(embeddedSource);
showSummary();
showGates();
setUpRegionSearch();
subscribe(renderTimelines);
subscribe(renderFixtures);
refresh();
if (isRunning()) {
  setInterval(
    () => document.querySelector("dialog[open]") || isDragging() || location.reload(),
    Math.max(LEAST_RELOAD_MS, RELOAD_PER_LOAD_TIME * performance.now()),
  );
}

// The dashboard: polls the hub, and says so when what it shows is not current.

import { explain, getCameras, needsToken, now, shownState } from "./api.js";
import { markCamerasStale, setUpCameras, showCameras } from "./cameras.js";
import { byId, fill, make, say } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { offerCameras, refreshEvents, setUpEvents } from "./events.js";
import { askForToken } from "./login.js";
import { setUpPlayer } from "./player.js";
import { keepPolling, pollNow } from "./poll.js";
import { count, formatBytes, formatTime, sentence } from "./words.js";

/** @import {Camera, Hub} from "./api.js" */

// A response older than this, as after the tab was hidden, is not shown as current.
const STALE_MS = 10_000;

/** @type {?number} */
let heardAt = null;

/** @param {Camera[]} cameras */
function headline(cameras) {
  const states = cameras.map(shownState);
  /** @param {string} wanted */
  const total = (wanted) => states.filter((state) => state === wanted).length;
  const watching = total("watching");
  if (cameras.length === 0) return "No cameras";
  if (watching === cameras.length) return `Watching ${count(watching, "camera")}`;
  if (cameras.length === 1 && total("asleep") > 0) return "Asleep";
  if (cameras.length === 1) return total("behind") > 0 ? "Behind" : "Not watching";
  const others = ["asleep", "behind"]
    .filter((state) => total(state) > 0)
    .map((state) => `, ${total(state)} ${state}`);
  return `Watching ${watching} of ${cameras.length} cameras${others.join("")}`;
}

/** @param {string} text */
function setHeadline(text) {
  fill(byId("headline"), text);
  document.title = `${text} · Eyelid`;
}

/** @param {Hub} hub */
function showHub({ name, teacher, find, problems, notices, storage, refused }) {
  fill(byId("hub"), name);
  byId("problems").hidden = problems.length === 0;
  fill(byId("problem-list"), ...problems.map((problem) => make("li", {}, [sentence(problem)])));
  say(byId("notices"), notices.join(" "));
  fill(
    byId("method"),
    `Looking for: ${find.join(", ")}. Teacher: ${teacher}. ` +
      `Pictures and clips take ${formatBytes(storage.bytes)} of ` +
      `${formatBytes(storage.limit_bytes)}, and events are kept for ${count(storage.days, "day")}.` +
      (refused > 0 ? ` Refused as damaged or senseless: ${count(refused, "message")}.` : ""),
  );
}

function markStale() {
  document.body.classList.add("stale");
  setHeadline("Not connected");
  markCamerasStale();
}

/** @param {unknown} error */
async function showFailure(error) {
  markStale();
  if (needsToken(error)) {
    byId("dashboard").hidden = true;
    say(byId("lost"), "");
    await askForToken();
    pollNow();
    return;
  }
  const since = heardAt === null ? "" : ` Nothing here is newer than ${formatTime(heardAt)}.`;
  say(byId("lost"), `${sentence(explain(error))}${since} This page keeps trying.`);
}

async function refresh() {
  if (heardAt !== null && now() - heardAt > STALE_MS) markStale();
  const answer = await getCameras().catch(showFailure);
  if (!answer) return;
  heardAt = now();
  const cameras = answer.cameras.toSorted((a, b) =>
    a.name.localeCompare(b.name, undefined, { numeric: true }),
  );
  setHeadline(headline(cameras));
  showHub(answer.hub);
  showCameras(cameras, answer.hub);
  offerCameras(cameras);
  say(byId("lost"), "");
  document.body.classList.remove("stale");
  byId("dashboard").hidden = false;
  await refreshEvents();
}

setUpCameras();
setUpEvents();
setUpPlayer();
setUpEditor();
keepPolling(refresh);

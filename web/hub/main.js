// The dashboard: polls the hub, and says so when what it shows is not current.

import { startApp } from "../app/app.js";
import { byId, say } from "../app/dom.js";
import { count, formatBytes, formatTime, now, sentence } from "../app/format.js";
import { showHeader, showHeadline } from "../app/header.js";
import { refresh } from "../app/store.js";
import { explain, getCameras, needsToken, shownState } from "./api.js";
import { markCamerasStale, setUpCameras, showCameras } from "./cameras.js";
import { askForToken } from "./login.js";
import { keepPolling, pollNow } from "./poll.js";
import { apiSource } from "./source.js";
import { setUpEditor } from "./zone_editor.js";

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

/** @param {Hub} hub */
function showHub({ name, teacher, find, problems, notices, storage, refused }) {
  showHeader({
    subject: name,
    notice: notices.join(" "),
    problems: problems.map((problem) => [sentence(problem)]),
    method:
      `Looking for: ${find.join(", ")}. Teacher: ${teacher}. ` +
      `Pictures and clips take ${formatBytes(storage.bytes)} of ` +
      `${formatBytes(storage.limit_bytes)}, and events are kept for ${count(storage.days, "day")}.` +
      (refused > 0 ? ` Refused as damaged or senseless: ${count(refused, "message")}.` : ""),
  });
}

function markStale() {
  document.body.classList.add("stale");
  showHeadline("Not connected");
  markCamerasStale();
}

/** @param {unknown} error */
async function showFailure(error) {
  markStale();
  if (needsToken(error)) {
    byId("app").hidden = true;
    say(byId("lost"), "");
    await askForToken();
    pollNow();
    return;
  }
  const since = heardAt === null ? "" : ` Nothing here is newer than ${formatTime(heardAt)}.`;
  say(byId("lost"), `${sentence(explain(error))}${since} This page keeps trying.`);
}

async function poll() {
  if (heardAt !== null && now() - heardAt > STALE_MS) markStale();
  const answer = await getCameras().catch(showFailure);
  if (!answer) return;
  heardAt = now();
  const { hub, cameras } = answer;
  showHeadline(headline(cameras));
  showHub(hub);
  showCameras(cameras, hub);
  say(byId("lost"), "");
  document.body.classList.remove("stale");
  await refresh();
}

startApp(apiSource);
setUpCameras();
setUpEditor();
keepPolling(poll);

// What a scan found and cost, the files that had problems, and the scenery.

import { byId, fill, make } from "../app/dom.js";
import { tally } from "../app/format.js";
import { showHeader, showHeadline } from "../app/header.js";
import { results } from "./results.js";

// A longer list would slow the page, and summary.json has it all.
const MOST_PROBLEMS = 500;
// A scan that has not rewritten the page for this long was probably killed.
const STALE_S = 900;

const { summary, text, cameras, files, scenery } = results;

export function isRunning() {
  return summary.state === "running" && Date.now() / 1000 - results.written_s <= STALE_S;
}

function describeState() {
  if (summary.state !== "running") return text.unfinished;
  return isRunning()
    ? `The scan is still running, and this page refreshes itself. ${text.unfinished}`
    : `The scan has not finished, and seems to have stopped. These results are incomplete. ${text.unfinished}`;
}

function listProblems() {
  const problems = [
    ...summary.files.failed.map((problem) => ({ ...problem, verdict: "could not be scanned" })),
    ...summary.files.warnings.map((problem) => ({ ...problem, verdict: "was scanned, but" })),
  ];
  const lines = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ file, verdict, reason }) => [make("b", {}, [file]), ` ${verdict}: ${reason}`]);
  if (problems.length > lines.length) lines.push([`All ${problems.length} are in summary.json.`]);
  return lines;
}

function showFacts() {
  const { teacher, training, decode, gate } = summary.seconds;
  const times = Object.entries({ teacher, training, decoding: decode, gate }).map(
    ([stage, seconds]) => `${stage} ${seconds.toFixed(1)} s`,
  );
  fill(byId("cost"), `${text.cost} Time in each part: ${times.join(", ")}.`);
  for (const fact of /** @type {const} */ (["misses", "pictures", "recall", "gate"])) {
    fill(byId(fact), text[fact]);
    byId(fact).parentElement?.toggleAttribute("hidden", !text[fact]);
  }
}

function showScenery() {
  byId("scenery").hidden = scenery.length === 0;
  for (const [camera, things] of Map.groupBy(scenery, (thing) => thing.camera)) {
    const counts = tally(things.map((thing) => thing.label)).map((entry) => entry.join(" "));
    byId("scenery-list").append(make("li", {}, [`${camera}: ${counts.join(", ")}`]));
  }
}

export function showSummary() {
  let subject = cameras.length === 1 ? cameras[0].name : `${cameras.length} cameras`;
  if (files.length === 1) subject = files[0].name;
  showHeadline(text.found, subject);
  showHeader({
    subject,
    notice: describeState(),
    problems: listProblems(),
    method: `Looked for: ${summary.looked_for}. Teacher: ${summary.teacher}.`,
  });
  fill(byId("details"), text.details);
  byId("skipped-key").hidden = !files.some((file) => file.skipped);
  showFacts();
  showScenery();
}

// The table of each camera's gate.

import { byId, make } from "../app/dom.js";
import { formatShare } from "../app/format.js";
import { results } from "./results.js";

// With fewer audits than this, a bound on misses tells a reader nothing.
const CHECKS_WORTH_A_BOUND = 7;

/** @param {import("../app/source.js").Audit} audit */
function describeMisses({ skipped, checked, missed_share, missed_share_bound }) {
  if (skipped === 0) return "nothing to audit";
  if (checked < CHECKS_WORTH_A_BOUND) return "too few checks";
  const bound = formatShare(missed_share_bound, Math.ceil);
  return `about ${formatShare(missed_share, Math.ceil)}, at most ${bound}`;
}

export function showGates() {
  const { recall, cameras } = results.summary.gate;
  // With one gate, the table would only repeat the summary.
  byId("gates").hidden = recall === null || cameras.length < 2;
  for (const gate of cameras) {
    const cells = [
      gate.camera,
      gate.medium,
      gate.started_from ? "warm" : "cold",
      `${gate.taught} of ${gate.analysed}`,
      gate.refused > 0 ? `${gate.trained}, of which ${gate.refused} refused` : `${gate.trained}`,
      `${gate.audit.occupied} in ${gate.audit.checked}`,
      describeMisses(gate.audit),
      gate.open ? `open: ${gate.open.replace("_", " ")}` : "filtering",
    ].map((text) => make("td", {}, [text]));
    byId("gate-rows").append(make("tr", {}, cells));
  }
}

// The text above and below the results.

import { byId, fill, make, say } from "./dom.js";

/**
 * @param {string} headline
 * @param {string} title  For the browser's tab.
 */
export function showHeadline(headline, title = headline) {
  fill(byId("headline"), headline);
  document.title = `${title} · Eyelid`;
}

/** @param {{subject: string, notice: string, problems: (Node | string)[][], method: string}} text */
export function showHeader({ subject, notice, problems, method }) {
  fill(byId("subject"), subject);
  say(byId("state"), notice);
  byId("problems").hidden = problems.length === 0;
  fill(byId("problem-list"), ...problems.map((problem) => make("li", {}, problem)));
  fill(byId("method"), method);
  byId("app").hidden = false;
}

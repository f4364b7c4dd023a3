// Each label's group and each group's colour, as the program states them.

import { make } from "./dom.js";

/** @typedef {{name: string, colour: string, labels: string[]}} Group */

// The hub's Content-Security-Policy forbids a style element, but not a constructed sheet.
const colours = new CSSStyleSheet();
document.adoptedStyleSheets = [colours];
/** @type {Map<string, string>} */
let groupsByLabel = new Map();

/** @param {Group[]} groups  Each one's name becomes a class that sets `--group` to its colour. */
export function setGroups(groups) {
  groupsByLabel = new Map(
    groups.flatMap(({ name, labels }) => labels.map((label) => [label.toLowerCase(), name])),
  );
  colours.replaceSync(groups.map(({ name, colour }) => `.${name}{--group:${colour}}`).join(""));
}

export function groupOf(label = "") {
  return groupsByLabel.get(label.toLowerCase()) ?? "other";
}

/** @param {string} label */
export function dot(label) {
  return make("i", { className: `dot ${groupOf(label)}` });
}

// Starts the parts of the app that scans and hubs share.

import { setUpEventList } from "./event_list.js";
import { setUpFilterBar } from "./filter_bar.js";
import { setUpPlayer } from "./player.js";
import { connect } from "./store.js";

/** @param {import("./source.js").Source} source */
export function startApp(source) {
  for (const element of document.querySelectorAll(`[data-mode]:not([data-mode=${source.mode}])`)) {
    element.remove();
  }
  connect(source);
  setUpFilterBar();
  setUpEventList();
  setUpPlayer();
}

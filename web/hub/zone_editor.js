// The dialog that edits a camera's zones. It works on a copy until that is saved.

import { byId, fill, keepChildren, make } from "../app/dom.js";
import { View } from "../app/view.js";
import { explain, resetZones, saveZones } from "./api.js";
import { Corners } from "./corners.js";
import { pollNow } from "./poll.js";

/** @import {Camera, Hub, Picture, Zone} from "./api.js" */

const LEAST_CORNERS = 3;

const editor = /** @type {HTMLDialogElement} */ (byId("editor"));
const nameField = /** @type {HTMLInputElement} */ (byId("zone-name"));
const watchChoice = /** @type {HTMLInputElement} */ (byId("zone-watch"));
const ignoreChoice = /** @type {HTMLInputElement} */ (byId("zone-ignore"));
const view = new View(byId("drawing"));
const corners = new Corners(byId("drawing"), render);

/** @type {?Camera} */
let camera = null;
/** @type {Zone[]} */
let zones = [];
/** @type {?Zone} */
let chosen = null;
/** @type {string[]} */
let labels = [];

function hint() {
  if (!chosen) return "There are no zones, so the whole picture counts.";
  if (chosen.polygon.length < LEAST_CORNERS) {
    return "Tap or click the picture to add corners. A zone needs three or more.";
  }
  return "Tap or click to add a corner. Drag one to move it, or use the arrow keys.";
}

function render() {
  view.showZones(zones, chosen);
  keepChildren(byId("zone-list"), zones, {
    key: (_, index) => String(index),
    create: () => make("button", { type: "button" }),
    update: (chip, zone) => {
      const key = make("i", { className: `key zone ${zone.ignore ? "ignored" : "watched"}` });
      fill(chip, key, zone.name || "(no name)");
      chip.ariaPressed = String(zone === chosen);
      chip.onclick = () => choose(zone);
    },
  });
  byId("zone-settings").hidden = !chosen;
  byId("delete-corner").toggleAttribute("disabled", !corners.hasChoice);
  fill(byId("drawing-hint"), hint());
}

/**
 * @param {Zone} zone
 * @param {string} label
 */
function makeLabelChoice(zone, label) {
  const box = make("input", { type: "checkbox", checked: zone.labels.includes(label) });
  box.onchange = () => {
    zone.labels = zone.labels.filter((other) => other !== label);
    if (box.checked) zone.labels.push(label);
  };
  return make("label", {}, [box, ` ${label}`]);
}

/** @param {?Zone} zone */
function choose(zone) {
  chosen = zone;
  if (zone) {
    nameField.value = zone.name;
    (zone.ignore ? ignoreChoice : watchChoice).checked = true;
    const offered = [...new Set([...labels, ...zone.labels])];
    byId("zone-labels").replaceChildren(...offered.map((label) => makeLabelChoice(zone, label)));
  }
  corners.edit(zone?.polygon ?? null);
}

function addZone() {
  let number = zones.length + 1;
  while (zones.some(({ name }) => name === `zone ${number}`)) number += 1;
  const zone = { name: `zone ${number}`, polygon: [], labels: [], ignore: false };
  zones.push(zone);
  choose(zone);
}

function deleteZone() {
  zones = zones.filter((zone) => zone !== chosen);
  choose(zones.at(-1) ?? null);
  byId("add-zone").focus();
}

/** @param {(camera: Camera) => Promise<unknown>} change */
async function send(change) {
  if (!camera) return;
  fill(byId("editor-error"));
  try {
    await change(camera);
    editor.close();
    pollNow();
  } catch (error) {
    fill(byId("editor-error"), `Not saved: ${explain(error)}`);
  }
}

/**
 * @param {Camera} subject
 * @param {Hub} hub
 * @param {?Picture} picture
 */
export function editZones(subject, hub, picture) {
  camera = subject;
  zones = structuredClone(subject.zones);
  labels = [...hub.find, ...hub.labels];
  fill(byId("editor-title"), `Zones of ${subject.name}`);
  fill(byId("editor-error"));
  byId("reset-zones").hidden = !subject.zones_edited;
  view.showPicture(picture?.address);
  choose(zones.at(0) ?? null);
  editor.showModal();
}

/**
 * Keeps the picture live, so that someone can walk the zone's edge.
 * @param {Camera} subject
 * @param {Picture} picture
 */
export function offerPicture(subject, picture) {
  if (editor.open && subject.id === camera?.id) view.showPicture(picture.address);
}

export function setUpEditor() {
  const applySettings = () => {
    if (!chosen) return;
    chosen.name = nameField.value.trim();
    chosen.ignore = ignoreChoice.checked;
    render();
  };
  for (const field of [nameField, watchChoice, ignoreChoice]) field.oninput = applySettings;
  byId("add-zone").onclick = addZone;
  byId("delete-zone").onclick = deleteZone;
  byId("add-corner").onclick = () => corners.add();
  byId("delete-corner").onclick = () => corners.deleteChosen();
  byId("cancel-zones").onclick = () => editor.close();
  byId("save-zones").onclick = () => send((subject) => saveZones(subject, zones));
  byId("reset-zones").onclick = () => {
    if (confirm("Drop the zones drawn here, and go back to the config's?")) send(resetZones);
  };
}

// Making and updating elements. Names come from users, so they are only ever set as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

/** @param {string} text */
export function aside(text) {
  return make("small", {}, [text]);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function makeShape(tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return shape;
}

/**
 * Leaves what has not changed alone, or each poll would drop a selection and repeat an alert.
 * @param {Element} element
 * @param {(Node | string)[]} children
 */
export function fill(element, ...children) {
  const fresh = /** @type {Element} */ (element.cloneNode());
  fresh.append(...children.filter((child) => child !== ""));
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/**
 * Fills an element that is shown only while it has something to say.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function say(element, text) {
  fill(element, text);
  element.hidden = !text;
}

/** @type {WeakMap<Element, Map<string, Element>>} */
const kept = new WeakMap();

/**
 * Gives a parent one child for each item. A child lasts as long as its key, and so does its focus.
 * @template Item
 * @template {Element} Child
 * @param {Element} parent
 * @param {Item[]} items
 * @param {{key: (item: Item, index: number) => string, create: (item: Item) => Child,
 *   update?: (child: Child, item: Item, index: number) => void,
 *   drop?: (child: Child) => void}} how
 */
export function keepChildren(parent, items, { key, create, update, drop }) {
  const before = /** @type {Map<string, Child>} */ (kept.get(parent) ?? new Map());
  /** @type {Map<string, Child>} */
  const after = new Map();
  for (const [index, item] of items.entries()) {
    const name = key(item, index);
    const child = before.get(name) ?? create(item);
    update?.(child, item, index);
    after.set(name, child);
  }
  kept.set(parent, after);
  for (const [name, child] of before) {
    if (after.has(name)) continue;
    child.remove();
    drop?.(child);
  }
  const focused = document.activeElement;
  let place = parent.firstElementChild;
  for (const child of after.values()) {
    if (child === place) place = child.nextElementSibling;
    else parent.insertBefore(child, place);
  }
  // Moving an element takes its focus away.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/** @param {Element} button */
export function isPressed(button) {
  return button.ariaPressed === "true";
}

/**
 * @param {HTMLElement} button
 * @param {() => void} changed
 */
export function setUpToggle(button, changed) {
  button.onclick = () => {
    button.ariaPressed = String(!isPressed(button));
    changed();
  };
}

// Times and numbers in words.

export const DAY_MS = 86_400_000;

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const NUMBER = new Intl.NumberFormat();

let clockOffsetMs = 0;

/** @param {string} time  The hub's time now, since the reader's clock may be wrong. */
export function setClock(time) {
  clockOffsetMs = Date.parse(time) - Date.now();
}

export function now() {
  return Date.now() + clockOffsetMs;
}

/** @param {number | string} time  Is given in the reader's own zone. */
export function formatTime(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date(now()).toDateString();
  return today ? CLOCK.format(date) : `${DAY.format(date)}, ${CLOCK.format(date)}`;
}

/** @param {number} seconds  From the start of a file. */
export function formatOffset(seconds) {
  const whole = Math.floor(seconds);
  /** @param {number} value */
  const pad = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  if (whole < 3600) return `${Math.floor(whole / 60)}:${pad(whole)}`;
  return `${Math.floor(whole / 3600)}:${pad(whole / 60)}:${pad(whole)}`;
}

/** @param {number} milliseconds */
export function formatLength(milliseconds) {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  const minutes = Math.round(seconds / 60);
  if (seconds < 100) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min`;
  if (milliseconds >= 2 * DAY_MS) return `${Math.floor(milliseconds / DAY_MS)} days`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** @param {{start_time: string, end_time: string}} period */
export function lengthOf(period) {
  return Date.parse(period.end_time) - Date.parse(period.start_time);
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/**
 * @param {number} share
 * @param {(value: number) => number} round  Rounds in the conservative direction.
 */
export function formatShare(share, round) {
  return `${round(Number((1000 * share).toFixed(3))) / 10}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${NUMBER.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Counts each name, and lists the most frequent first.
 * @param {string[]} names
 */
export function tally(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/(^|[.!?])$/.test(text) ? "" : ".");
}

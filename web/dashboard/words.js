// Times and numbers in words. Times are in the reader's own zone.

import { now } from "./api.js";

export const DAY_MS = 86_400_000;

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const NUMBER = new Intl.NumberFormat();

/** @param {number | string} time */
export function formatTime(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date(now()).toDateString();
  return today ? CLOCK.format(date) : `${DAY.format(date)}, ${CLOCK.format(date)}`;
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

/** @param {{start_time: string, end_time: string}} stretch */
export function lengthOf(stretch) {
  return Date.parse(stretch.end_time) - Date.parse(stretch.start_time);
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

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/(^|[.!?])$/.test(text) ? "" : ".");
}

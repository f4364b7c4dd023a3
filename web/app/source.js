// The interface through which the app reads events, whether from a scan's report or from a hub.

/**
 * @typedef {[number, number, number, number]} Box  Left, top, width and height, as fractions.
 * @typedef {[number, number]} Corner  From the top left, as fractions.
 * @typedef {{name: string, polygon: Corner[], ignore: boolean}} Zone
 * @typedef {{camera: string, start_time: string, end_time: string}} Period
 * @typedef {{skipped: number, checked: number, occupied: number, missed_share: number,
 *   missed_share_bound: number}} Audit
 * @typedef {{id: number, label: string, first_s: number, last_s: number, direction: string,
 *   zones: string[], path: [number, number, number, number, number][]}} Subject
 * @typedef {{id: number, camera: string, file: string, start_s: number, end_s: number,
 *   start_time?: string, end_time?: string, labels: string[], score: number, snapshot: ?string,
 *   clip: ?string, clip_start_s?: number, possible?: boolean, open?: boolean, still?: boolean,
 *   repeats?: boolean, runs_on?: boolean, zones?: string[], vanished?: string[],
 *   subjects?: Subject[], picture?: boolean, fixture?: number, places?: Box[]}} CameraEvent
 */

/**
 * @typedef {object} Filter
 * @property {string} camera
 * @property {string[]} labels
 * @property {string} zone
 * @property {?Box} area
 * @property {boolean} hideStill
 * @property {string} fixture  The key of the fixture whose pictures are listed, if any.
 * @property {"hidden" | "mixed" | "apart"} possible  Where possible events are listed.
 * @property {CameraEvent[]} cursors  The last event of each page before this one.
 * @property {number} batches  How many batches of the page's cards are shown.
 */

/**
 * @typedef {object} Page
 * @property {CameraEvent[]} events  Those that pass the filter, confirmed or possible, in order.
 * @property {boolean} more  Whether older events follow.
 * @property {Period[]} blind  The blind periods in the page's span of time.
 * @property {{confirmed: number, possible: number}} [totals]  With no filter, if they are known.
 */

/**
 * What the source can filter by. Labels and zones come with their numbers of confirmed events.
 * @typedef {{cameras: string[], labels: [string, number][], zones: [string, number][],
 *   still: boolean}} Choices
 */

/**
 * @typedef {object} Source
 * @property {"scan" | "hub"} mode  Elements with another `data-mode` are removed from the page.
 * @property {Filter["possible"]} possible  Where possible events are listed at first.
 * @property {() => Choices} choices
 * @property {(filter: Filter) => Promise<Page>} page  Rejects with a message for the reader.
 * @property {(event: CameraEvent) => string} describeOrigin
 * @property {(event: CameraEvent) => string[]} describeTime
 * @property {(event: CameraEvent) => string} explainNoClip
 */

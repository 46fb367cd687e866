// @ts-check
// The charts that the page holds, and how each kind of lane is drawn.

/**
 * @typedef {object} Lane
 * @property {string} kind
 * @property {string} label Empty if it is drawn over the lane before.
 * @property {string} say What a value means, with # in its place; or whose arrivals they are.
 * @property {number[]} values Negative while a seat is absent.
 * @property {string[]} [texts]
 * @property {number[]} [text] For each column, a place in texts.
 *
 * @typedef {object} Chart
 * @property {string} unit
 * @property {number[]} x
 * @property {number} each How many units a column covers.
 * @property {number} end
 * @property {number} mark The column to jump to, or -1.
 * @property {string} label Of the mark.
 * @property {Lane[]} lanes
 */

const GUTTER = 66;
const TOP = 16;
const AXIS = 18;
const GAP = 3;
const FEWEST_COLUMNS = 12;

/** The lanes of bars that are tall enough to compare. */
const TALL = ["prediction", "rollback"];
const ARRIVALS = ["arrival", "own"];

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);

/** @param {Lane} lane */
const heightOf = (lane) => (TALL.includes(lane.kind) ? 34 : 12);

/** @type {Chart[]} */
const charts = JSON.parse(document.getElementById("data")?.textContent ?? "null") ?? [];

/** The greatest value of each kind of lane, so that all peers are drawn to one scale. @type {Map<string, number>} */
const peaks = new Map();
for (const lane of charts.flatMap((chart) => chart.lanes)) {
  peaks.set(lane.kind, Math.max(peaks.get(lane.kind) ?? 1, ...lane.values));
}

/**
 * Draws the values of a lane whose foot is at y.
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {{first: number, span: number, cell: number, y: number, height: number}} where
 */
function drawLane(pen, lane, { first, span, cell, y, height }) {
  const [ink, away, text] = [colour(lane.kind), colour("away"), colour("text")];
  const peak = peaks.get(lane.kind) ?? 1;
  const numbered = lane.kind === "rollback" && cell >= 10;
  const width = cell >= 4 ? cell - 1 : Math.max(cell, ["keyframe", "recovery", "command"].includes(lane.kind) ? 3 : 1);
  for (let i = Math.max(0, first); i < first + span; i++) {
    const value = lane.values[i];
    const left = GUTTER + Math.min((i - first) * cell, span * cell - width);
    if (value === 0) continue;
    pen.fillStyle = value < 0 ? away : ink;
    if (value < 0) pen.fillRect(left, y - height / 2 - 1, Math.max(cell, 1), 2);
    else if (lane.kind === "command") pen.fillRect(left, y - height, width, 4);
    else if (lane.kind === "skip" || lane.kind === "keyframe") pen.fillRect(left, y - 5, width, 5);
    else {
      const share = Math.min(1, value / (ARRIVALS.includes(lane.kind) ? 3 : peak));
      const bar = Math.max(2, share * (numbered ? height - 11 : height));
      pen.fillRect(left, y - bar, width, bar);
      pen.fillStyle = text;
      if (numbered) pen.fillText(String(value), left + Math.max(0, width / 2 - 3.5), y - bar - 5, width);
    }
  }
}

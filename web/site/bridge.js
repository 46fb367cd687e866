// What matches and replays share in talking to Go.

import { paint } from './paint.js';

/** @typedef {Record<string, Function>} Handle An object of Go's methods. */

/** @typedef {boolean | number | string | Fields[] | {[name: string]: Fields}} Fields Plain data, by Go's field names. */

/**
 * Go cannot throw, so its methods return their errors. This makes them throw.
 * @param {Handle} handle
 * @returns {Handle}
 */
export function checked(handle) {
  return Object.fromEntries(
    Object.entries(handle).map(([name, method]) => [
      name,
      (...args) => {
        const result = method(...args);
        if (result instanceof Error) throw result;
        return result;
      },
    ]),
  );
}

/**
 * @param {boolean | number | string} value
 * @returns {string} The value with no exponent.
 */
const plain = (value) => (typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(10) : String(value));

/**
 * @param {Fields} value
 * @param {string} [path]
 * @returns {[string, string][]} Each leaf, under a path such as "Seats[1].Colour".
 */
export function leavesOf(value, path = '') {
  if (typeof value !== 'object' || value === null) return [[path, plain(value)]];
  const join = (key) => (Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, join(key)));
}

/**
 * @param {Fields} value
 * @returns {string} The value as Go prints it, such as `{To: [1, 2], Name: "x"}`.
 */
export function textOf(value) {
  if (Array.isArray(value)) return `[${value.map(textOf).join(', ')}]`;
  if (typeof value === 'string') return /^\d+#\d+$/.test(value) ? value : JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return plain(value);
  return `{${Object.entries(value).map(([key, part]) => `${key}: ${textOf(part)}`).join(', ')}}`;
}

/**
 * Tells a game's look what the player has done since the controls were last read.
 * @param {Handle} handle
 * @param {{read(): import('./controls.js').Pad} | null} controls
 */
export function feed(handle, controls) {
  const pad = controls?.read();
  if (!pad) return;
  for (const { x = 0, y = 0, buttons = [], pointer = {}, wheel = 0 } of [...(pad.earlier ?? []), pad]) {
    handle.pad(x, y, buttons.reduce((bits, down, i) => bits | (down ? 1 << i : 0), 0), pointer.x ?? 0, pointer.y ?? 0, wheel);
  }
}

/** Beyond this, more pixels cost time and show nothing. */
const maxPixelRatio = 2;

/**
 * Draws a game's look on the whole of a canvas, at the size that the page gives that.
 * @param {Handle} handle
 * @param {HTMLCanvasElement} canvas
 */
export function drawOn(handle, canvas) {
  const { clientWidth, clientHeight } = canvas;
  if (!clientWidth || !clientHeight) return;
  const ratio = Math.min(devicePixelRatio, maxPixelRatio);
  const [width, height] = [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
  if (canvas.width !== width || canvas.height !== height) {
    // A canvas that no style gives a size would grow with its pixels, each time.
    Object.assign(canvas, { width, height });
    if (canvas.clientWidth !== clientWidth) Object.assign(canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
  }
  const context = canvas.getContext('2d', { alpha: false });
  context.setTransform(width / clientWidth, 0, 0, height / clientHeight, 0, 0);
  paint(context, handle.draw(clientWidth, clientHeight));
}

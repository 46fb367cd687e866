import { drawOn, feed } from './bridge.js';

/**
 * @typedef {object} ReplayStatus
 * @property {string} game
 * @property {number} first
 * @property {number} last
 * @property {number} frame The one on show.
 * @property {number} tickRate
 * @property {number} speed
 * @property {string} damage What is wrong with the log after its last frame, or else empty.
 */

/** A log that is being played. It moves on whenever it is drawn or read, and throws if it diverges. */
export class Replay {
  /** @type {{read(): import('./controls.js').Pad} | null} Read before each picture, for a look that has a camera to move. */
  controls = null;

  #go;

  /** @param {import('./bridge.js').Handle} go */
  constructor(go) {
    this.#go = go;
  }

  /** @returns {ReplayStatus} */
  status() {
    return JSON.parse(this.#go.status());
  }

  /** @returns {Record<string, import('./bridge.js').Fields>} The state on show. */
  state() {
    this.#go.update();
    return JSON.parse(this.#go.state());
  }

  /** @param {HTMLCanvasElement} canvas */
  draw(canvas) {
    this.#go.update();
    feed(this.#go, this.controls);
    drawOn(this.#go, canvas);
  }

  /** @param {number} frame To show, or the nearest that the log has. */
  seek(frame) {
    this.#go.seek(Number(frame) || 0);
  }

  /** @param {number} speed 1 for the pace of the match, and 0 to pause. */
  setSpeed(speed) {
    this.#go.speed(Number(speed) || 0);
  }

  /** Frees its memory. Nothing may follow. */
  close() {
    this.#go.release();
  }
}

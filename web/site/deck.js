// The bar that plays a log.

import { $, announce, download, sentence } from './dom.js';

/** @type {(seconds: number) => string} */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

export class Deck {
  /** @type {import('./replay.js').Replay | null} */
  #replay = null;
  #engine;
  #controls;
  #paused = false;
  #dragging = false;

  /**
   * @param {{replay(log: Uint8Array): import('./replay.js').Replay}} engine
   * @param {import('./controls.js').Controls} controls
   */
  constructor(engine, controls) {
    [this.#engine, this.#controls] = [engine, controls];
    $('open').disabled = false;
    $('open').onclick = () => $('file').click();
    $('file').onchange = async () => {
      const [file] = $('file').files;
      // One byte past the limit is enough to be refused, and a huge file is never read.
      if (file) this.load(new Uint8Array(await file.slice(0, 2 ** 26 + 1).arrayBuffer()));
      $('file').value = '';
    };
    $('eject').onclick = () => this.#eject();
    $('pause').onclick = () => {
      const { frame, first, last } = this.#replay.status();
      this.#paused = frame < last && !this.#paused;
      if (frame === last) this.#guard(() => this.#replay.seek(first));
    };
    $('seek').oninput = () => this.#guard(() => this.#replay.seek($('seek').valueAsNumber));
    $('seek').onpointerdown = () => (this.#dragging = true);
    $('seek').onpointerup = $('seek').onpointercancel = () => (this.#dragging = false);
  }

  get loaded() {
    return this.#replay !== null;
  }

  /**
   * @param {Uint8Array} log
   * @param {boolean} [growing] It is of a match under way, so it is no fault that it has no end.
   * @returns {boolean} Whether it opened. If not, the player has been told why.
   */
  load(log, growing = false) {
    return this.#guard(() => {
      const replay = this.#engine.replay(log);
      const { game, first, last, damage } = replay.status();
      this.#eject();
      this.#replay = replay;
      this.#controls.read(); // what came before is not meant for it
      replay.controls = this.#controls;
      this.#paused = false;
      Object.assign($('seek'), { min: first, max: last });
      $('save').onclick = () => download(`${game}.rtlog`, log);
      if (damage && !growing) announce(sentence(damage));
      this.#show(true);
    });
  }

  /** @param {HTMLCanvasElement} canvas */
  draw(canvas) {
    this.#replay.setSpeed(this.#paused || this.#dragging ? 0 : Number($('speed').value));
    this.#guard(() => this.#replay.draw(canvas));
    const { frame, first, last, tickRate } = this.#replay.status();
    if (!this.#dragging) $('seek').value = frame;
    $('clock').textContent = `${clock((frame - first) / tickRate)} / ${clock((last - first) / tickRate)} · frame ${frame}`;
    const label = this.#paused || frame === last ? 'Play' : 'Pause';
    if ($('pause').textContent !== label) $('pause').textContent = label;
  }

  #eject() {
    this.#replay?.close();
    this.#replay = null;
    this.#show(false);
  }

  /** @param {boolean} shown */
  #show(shown) {
    document.body.classList.toggle('replaying', shown);
    $('deck').hidden = !shown;
    $('live').hidden = shown;
  }

  /**
   * @param {() => void} step
   * @returns {boolean} Whether it worked.
   */
  #guard(step) {
    try {
      step();
      return true;
    } catch (error) {
      this.#paused = true;
      announce(sentence(error.message));
      return false;
    }
  }
}

/**
 * @typedef {object} Pad
 * @property {number} x The stick, from -1 to 1.
 * @property {number} y Upward.
 * @property {boolean[]} buttons Four of them.
 * @property {{x: number, y: number, down: boolean, alt: boolean}} pointer In the canvas's CSS pixels.
 */

/** What each key does, by its place on the keyboard: a direction, or the number of a button. */
const keys = {
  ArrowLeft: 'left', ArrowRight: 'right', ArrowUp: 'up', ArrowDown: 'down',
  KeyA: 'left', KeyD: 'right', KeyW: 'up', KeyS: 'down',
  Space: 0, KeyJ: 1, KeyK: 2, KeyL: 3, KeyZ: 1, KeyX: 2, KeyC: 3,
};

/** The bottom, left, right and top face buttons of a standard gamepad, and then its cross. */
const gamepadButtons = new Map([[0, 0], [2, 1], [1, 2], [3, 3], [12, 'up'], [13, 'down'], [14, 'left'], [15, 'right']]);

/** A stick at rest reads a little off centre, and each change of input costs the others a rollback. */
const deadZone = 0.2;
const notches = 8;

/** @type {(tilt: number) => number} */
const settle = (tilt) => (Math.abs(tilt) < deadZone ? 0 : Math.round(Math.max(-1, Math.min(tilt, 1)) * notches) / notches);

/** The keyboard, gamepads, the mouse and touches, as one pad. */
export class Controls {
  /** @type {Map<string, string | number>} What is held, by the key or the touch that holds it. */
  #held = new Map();
  /** @type {Set<string | number>} Pressed since the last read, so that no press is too short. */
  #tapped = new Set();
  #stick = { x: 0, y: 0 };
  #pointer = { x: 0, y: 0 };

  /** @param {HTMLElement} surface The canvas, for the pointer. Keys are heard on the whole page. */
  constructor(surface) {
    addEventListener('keydown', (event) => {
      // Text is typed, a slider has its arrows, and a button its space.
      const taken = event.target.closest?.('input, select, textarea, dialog') || (event.code === 'Space' && event.target.closest?.('button, a'));
      if (!(event.code in keys) || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#press(event.code, keys[event.code]);
    });
    addEventListener('keyup', (event) => this.#held.delete(event.code));
    // No release is heard once the page has lost the keyboard.
    addEventListener('blur', () => this.#held.clear());
    document.addEventListener('visibilitychange', () => this.#held.clear());

    this.#follow(surface, (event) => {
      const box = surface.getBoundingClientRect();
      this.#pointer = { x: event.clientX - box.left, y: event.clientY - box.top };
      for (const [bit, name] of [[1, 'pointer'], [2, 'alt']]) {
        if (event.buttons & bit) this.#press(name, name);
        else this.#held.delete(name);
      }
    });
  }

  /** @param {HTMLElement} element Becomes a stick to drag. Its --x and --y say how it is tilted. */
  addStick(element) {
    this.#follow(element, (event) => {
      const box = element.getBoundingClientRect();
      const reach = box.width / 3;
      const [x, y] = [event.clientX - box.left - box.width / 2, box.top + box.height / 2 - event.clientY];
      this.#stick = event.buttons ? { x: settle(x / reach), y: settle(y / reach) } : { x: 0, y: 0 };
      element.style.setProperty('--x', this.#stick.x);
      element.style.setProperty('--y', this.#stick.y);
    });
  }

  /**
   * @param {HTMLElement} element Becomes a button to touch.
   * @param {number} button
   */
  addButton(element, button) {
    this.#follow(element, (event) => {
      if (event.buttons) this.#press(`touch${button}`, button);
      else this.#held.delete(`touch${button}`);
      element.classList.toggle('pressed', event.buttons > 0);
    });
  }

  /** @returns {Pad} */
  read() {
    const down = new Set([...this.#held.values(), ...this.#tapped]);
    this.#tapped.clear();
    let { x, y } = this.#stick;
    for (const gamepad of (!document.hidden && navigator.getGamepads?.()) || []) {
      if (!gamepad) continue;
      x += settle(gamepad.axes[0] ?? 0);
      y -= settle(gamepad.axes[1] ?? 0);
      for (const [index, meaning] of gamepadButtons) if (gamepad.buttons[index]?.pressed) down.add(meaning);
    }
    return {
      x: settle(x + down.has('right') - down.has('left')),
      y: settle(y + down.has('up') - down.has('down')),
      buttons: [0, 1, 2, 3].map((button) => down.has(button)),
      pointer: { ...this.#pointer, down: down.has('pointer'), alt: down.has('alt') },
    };
  }

  /**
   * @param {string} holder
   * @param {string | number} meaning
   */
  #press(holder, meaning) {
    this.#held.set(holder, meaning);
    this.#tapped.add(meaning);
  }

  /**
   * @param {HTMLElement} element
   * @param {(event: PointerEvent) => void} hear Told of each press, move and release, even off the element.
   */
  #follow(element, hear) {
    element.style.touchAction = 'none';
    element.addEventListener('contextmenu', (event) => event.preventDefault());
    element.addEventListener('pointerdown', (event) => element.setPointerCapture(event.pointerId));
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel']) element.addEventListener(type, hear);
  }
}

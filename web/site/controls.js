/**
 * @typedef {object} Pad What a player holds. Each part is optional.
 * @property {number} [x] The stick, from -1 to 1.
 * @property {number} [y] Upward.
 * @property {boolean[]} [buttons] The game's four; the mouse's left, right and middle; Shift; Ctrl; the digits from 0.
 * @property {{x: number, y: number}} [pointer] In the canvas's CSS pixels.
 * @property {number} [wheel] Notches turned since the last read, away from the player.
 * @property {Pad[]} [earlier] The pad after each press and release since the last read.
 */

/** The numbers of the buttons, as package screen has them. */
const [mouseLeft, shift, ctrl, digit0, buttonCount] = [4, 7, 8, 9, 19];

/** A screen keeps no more presses and releases than this. */
const maxEarlier = 128;

/** What a notch of the wheel scrolls, by the event's deltaMode: pixels, lines or pages. */
const wheelNotch = [100, 3, 1];

/** What each key does, by its place on the keyboard: a direction, or the number of a button. */
const keys = {
  ArrowLeft: 'left', ArrowRight: 'right', ArrowUp: 'up', ArrowDown: 'down',
  KeyA: 'left', KeyD: 'right', KeyW: 'up', KeyS: 'down',
  Space: 0, KeyJ: 1, KeyK: 2, KeyL: 3, KeyZ: 1, KeyX: 2, KeyC: 3,
  ...Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`Digit${n}`, digit0 + n])),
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
  /** @type {Set<string>} The directions pressed since the last read, so that no press is too short. */
  #tapped = new Set();
  /** @type {Pad[]} */
  #earlier = [];
  #stick = { x: 0, y: 0 };
  #pointer = { x: 0, y: 0 };
  #wheel = 0;

  /** @param {HTMLElement} surface The canvas, for the pointer. Keys are heard on the whole page. */
  constructor(surface) {
    addEventListener('keydown', (event) => {
      // Text is typed, a slider has its arrows, and a button its space.
      if (event.target.closest?.('input, select, textarea, dialog') || (event.code === 'Space' && event.target.closest?.('button, a'))) return;
      this.#hearModifiers(event);
      const shortcut = event.metaKey || event.altKey || (event.ctrlKey && !event.code.startsWith('Digit'));
      if (!(event.code in keys) || shortcut) return;
      event.preventDefault();
      this.#set(event.code, keys[event.code], true);
    });
    addEventListener('keyup', (event) => {
      this.#hearModifiers(event);
      this.#set(event.code, keys[event.code], false);
    });
    // No release is heard once the page has lost the keyboard.
    const letGo = () => this.#held.forEach((meaning, holder) => this.#set(holder, meaning, false));
    addEventListener('blur', letGo);
    document.addEventListener('visibilitychange', letGo);

    this.#follow(surface, (event) => {
      const box = surface.getBoundingClientRect();
      if (event.type !== 'pointercancel') this.#pointer = { x: event.clientX - box.left, y: event.clientY - box.top };
      this.#hearModifiers(event);
      for (const i of [0, 1, 2]) this.#set(`mouse${i}`, mouseLeft + i, Boolean((event.buttons >> i) & 1));
    });
    // The middle button would start to scroll, and Shift with the left would select text.
    surface.addEventListener('mousedown', (event) => (event.button === 1 || event.shiftKey) && event.preventDefault());
    surface.addEventListener('wheel', (event) => {
      if (event.ctrlKey) return; // the browser's zoom
      event.preventDefault();
      this.#wheel -= event.deltaY / wheelNotch[event.deltaMode];
    }, { passive: false });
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
      this.#set(`touch${button}`, button, event.buttons > 0);
      element.classList.toggle('pressed', event.buttons > 0);
    });
  }

  /** @returns {Pad} */
  read() {
    const pad = { ...this.#now(), wheel: this.#wheel, earlier: this.#earlier.splice(0) };
    this.#wheel = 0;
    this.#tapped.clear();
    return pad;
  }

  /** @returns {Pad} */
  #now() {
    const down = new Set([...this.#held.values(), ...this.#tapped]);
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
      buttons: Array.from({ length: buttonCount }, (_, button) => down.has(button)),
      pointer: this.#pointer,
    };
  }

  /**
   * @param {string} holder
   * @param {string | number} meaning
   * @param {boolean} down
   */
  #set(holder, meaning, down) {
    if (down === this.#held.has(holder)) return;
    if (down) this.#held.set(holder, meaning);
    else this.#held.delete(holder);
    if (typeof meaning === 'number') this.#earlier = [...this.#earlier, this.#now()].slice(-maxEarlier);
    else if (down) this.#tapped.add(meaning);
  }

  /** @param {KeyboardEvent | PointerEvent} event It knows of a key that went down while the page had no keyboard. */
  #hearModifiers(event) {
    this.#set('shift', shift, Boolean(event.shiftKey));
    this.#set('ctrl', ctrl, Boolean(event.ctrlKey));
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

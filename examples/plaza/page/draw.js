// Paints the plaza from above, in metres.

/** @typedef {import('./plaza.js').Thing} Thing */

export const colours = ['#ff6b6b', '#4cc9f0', '#ffc14d', '#5ee6a8', '#c792ea', '#ff8fd0', '#a3e35b', '#e8ecf4'];
export const hats = 4;
const [width, height] = [17, 11];

/**
 * @param {CanvasRenderingContext2D} c
 * @param {string} colour
 * @param {() => void} outline
 */
function fill(c, colour, outline) {
  c.beginPath();
  outline();
  c.fillStyle = colour;
  c.fill();
}

/**
 * @param {CanvasRenderingContext2D} c With Y downward, and its origin at the walker's feet.
 * @param {Pick<Thing, 'colour' | 'hat' | 'angle' | 'speed'>} walker
 */
export function drawWalker(c, { colour, hat, angle, speed }) {
  const stride = Math.sin(performance.now() / 70) * Math.min(speed / 5, 1);
  fill(c, '#0005', () => c.ellipse(0, 0.1, 0.5, 0.2, 0, 0, 7));
  for (const side of [-1, 1]) fill(c, '#93a1bd', () => c.ellipse(0.2 * side, 0.12 * stride * side, 0.16, 0.11, 0, 0, 7));
  const top = -1.15 - 0.06 * Math.abs(stride);
  fill(c, colours[colour % colours.length], () => c.roundRect(-0.45, top, 0.9, 1.05, 0.42));
  for (const side of [-1, 1]) fill(c, '#0b0e14', () => c.ellipse(0.15 * side + 0.16 * Math.cos(angle), top + 0.48 - 0.1 * Math.sin(angle), 0.06, 0.09, 0, 0, 7));
  fill(c, '#56658a', [
    () => {},
    () => (c.roundRect(-0.5, top - 0.02, 1, 0.14, 0.07), c.roundRect(-0.28, top - 0.45, 0.56, 0.5, 0.06)),
    () => (c.moveTo(-0.35, top + 0.15), c.lineTo(0, top - 0.6), c.lineTo(0.35, top + 0.15)),
    () => (c.arc(0, top + 0.22, 0.42, Math.PI, 0), c.roundRect(0, top + 0.1, 0.7, 0.12, 0.06)),
  ][hat % hats]);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {Thing} cube
 */
function drawCube(c, { colour, angle, atHand }) {
  const face = (lift, tint) => {
    c.save();
    c.translate(0, -lift);
    c.rotate(-angle);
    fill(c, tint, () => c.roundRect(-0.38, -0.38, 0.76, 0.76, 0.1));
    c.restore();
  };
  if (atHand) fill(c, '#fff2', () => c.arc(0, -0.1, 0.8, 0, 7));
  for (const lift of [0, 0.1, 0.2]) face(lift, `color-mix(in srgb, ${colours[colour % colours.length]} 55%, black)`);
  face(0.3, colours[colour % colours.length]);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {string} text
 * @param {number} y
 * @param {string} colour
 */
function label(c, text, y, colour) {
  c.save();
  c.translate(0, y);
  c.scale(0.03, 0.03); // browsers round a font that is under a pixel
  Object.assign(c, { font: 'bold 15px sans-serif', textAlign: 'center', fillStyle: colour });
  c.fillText(text, 0, 0, 260);
  c.restore();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Thing[]} things
 * @param {Map<number, string>} bubbles What each avatar has just said.
 * @returns {(x: number, y: number) => {x: number, y: number}} Where a point of the canvas is in the plaza.
 */
export function drawPlaza(canvas, things, bubbles) {
  const [w, h] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [w * devicePixelRatio, h * devicePixelRatio];
  const c = canvas.getContext('2d');
  // A narrow screen shows part of the square, and follows the player.
  const scale = Math.max(Math.min(w / width, h / height) / 2, Math.min(h / height / 2, 22));
  const spare = Math.max(width - w / 2 / scale, 0);
  const centre = Math.min(Math.max(things.find(({ prefab }) => prefab === 'self')?.x ?? 0, -spare), spare);
  c.scale(devicePixelRatio, devicePixelRatio);
  c.transform(scale, 0, 0, scale, w / 2 - centre * scale, h / 2);

  for (let x = -width; x < width; x += 2) {
    for (let y = -height; y < height; y += 2) fill(c, (x + y) % 4 ? '#1a2131' : '#1d2537', () => c.roundRect(x + 0.04, y + 0.04, 1.92, 1.92, 0.15));
  }
  for (const thing of things.toSorted((a, b) => b.y - a.y)) {
    c.save();
    c.translate(thing.x, -thing.y);
    if (thing.prefab === 'cube') drawCube(c, thing);
    else drawWalker(c, thing);
    label(c, thing.name, 0.8, thing.prefab === 'self' ? '#f4f7ff' : '#93a1bd');
    label(c, bubbles.get(thing.id) ?? '', -1.9, '#f4f7ff');
    c.restore();
  }
  return (x, y) => ({ x: (x - w / 2) / scale + centre, y: (h / 2 - y) / scale });
}

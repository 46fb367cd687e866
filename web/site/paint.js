// Paints a picture of package screen on a canvas. docs/screen.md describes the bytes.

const FORMAT_VERSION = 1;
const HEADER_BYTES = 20;
const POINT_BYTES = 8;
const [DISC, LINE, POLYGON, BOX, GLOW, TEXT] = [1, 2, 3, 4, 5, 6];
const NIGHT = 0x0b0e14;
const FONT = 'system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
/** @type {CanvasTextAlign[]} */
const ALIGNS = ["center", "left", "right"];

const utf8 = new TextDecoder();

/**
 * Paints a whole picture, in the pixels of its Shot. Scale the context first for a dense display.
 * @param {CanvasRenderingContext2D} context
 * @param {Uint8Array} bytes what Picture.Bytes returned
 */
export function paint(context, bytes) {
  if (bytes[0] !== FORMAT_VERSION) {
    throw new Error(`the picture is in format ${bytes[0]}, and this page paints format ${FORMAT_VERSION}`);
  }
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  context.save();
  context.resetTransform();
  context.fillStyle = css(NIGHT);
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();

  context.save();
  context.lineCap = context.lineJoin = "round";
  context.imageSmoothingEnabled = false; // a glow is soft enough, and costs half as much
  context.textBaseline = "alphabetic";
  for (let at = 1; at < bytes.length; ) at = paintMark(context, data, at);
  context.restore();
}

/**
 * Paints the mark at an offset, and returns the offset of the next.
 * @param {CanvasRenderingContext2D} context
 * @param {DataView} data
 * @param {number} at
 * @returns {number}
 */
function paintMark(context, data, at) {
  const kind = data.getUint8(at);
  const points = at + HEADER_BYTES;
  const text = points + POINT_BYTES * data.getUint16(at + 2, true);
  const end = text + data.getUint32(at + 4, true);
  const color = data.getUint32(at + 8, true);
  const size = data.getFloat32(at + 16, true);
  const x = data.getFloat32(points, true);
  const y = data.getFloat32(points + 4, true);
  const width = data.getFloat32(text - 8, true) - x;
  const height = data.getFloat32(text - 4, true) - y;

  context.globalAlpha = opacity(color);
  if (kind === LINE) context.strokeStyle = css(color);
  else context.fillStyle = css(color);

  switch (kind) {
    case DISC:
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
      context.fill();
      break;
    case LINE:
      trace(context, data, points, text);
      context.lineWidth = size;
      context.stroke();
      break;
    case POLYGON:
      trace(context, data, points, text);
      context.fill();
      break;
    case BOX: {
      const lower = data.getUint32(at + 12, true);
      if (lower === color) context.fillRect(x, y, width, height);
      else shade(context, x, y, width, height, color, lower);
      break;
    }
    case GLOW:
      context.drawImage(glowOf(color & 0xffffff), x, y, width, height);
      break;
    case TEXT: {
      const align = ALIGNS[data.getUint8(at + 1)];
      const anchor = x + width * { center: 0.5, left: 0, right: 1 }[align];
      // Sizes are rounded so that text which grows does not fill the browser's cache of fonts.
      context.font = `700 ${Math.round(2 * size) / 2}px ${FONT}`;
      context.textAlign = align;
      const line = utf8.decode(new Uint8Array(data.buffer, data.byteOffset + text, end - text));
      context.fillText(line, anchor, y + 0.36 * size, width); // capitals are about 0.72 em high
      break;
    }
  }
  return end;
}

/**
 * Makes a path of the points between two offsets.
 * @param {CanvasRenderingContext2D} context
 * @param {DataView} data
 * @param {number} from
 * @param {number} to
 */
function trace(context, data, from, to) {
  context.beginPath();
  for (let at = from; at < to; at += POINT_BYTES) {
    context.lineTo(data.getFloat32(at, true), data.getFloat32(at + 4, true));
  }
}

/**
 * Fills a rectangle that shades from one colour at its top to another at its bottom.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @param {number} upper
 * @param {number} lower
 */
function shade(context, x, y, width, height, upper, lower) {
  if ((upper | lower) >>> 24 === 0) {
    // Without a GPU, opaque bands that overlap cost a fraction of a gradient, and look the same.
    const bands = Math.min(Math.ceil(height / 2), 96);
    for (let i = 0; i < bands; i++) {
      const top = (height * i) / bands;
      context.fillStyle = css(mix(upper, lower, (i + 0.5) / bands));
      context.fillRect(x, y + top, width, Math.min(height / bands + 1, height - top));
    }
    return;
  }
  const gradient = context.createLinearGradient(0, y, 0, y + height);
  gradient.addColorStop(0, `${css(upper)}${hex(255 - (upper >>> 24), 2)}`);
  gradient.addColorStop(1, `${css(lower)}${hex(255 - (lower >>> 24), 2)}`);
  context.globalAlpha = 1;
  context.fillStyle = gradient;
  context.fillRect(x, y, width, height);
}

/**
 * Returns the opaque colour that lies a part of the way from one to another.
 * @param {number} from
 * @param {number} to
 * @param {number} part
 */
function mix(from, to, part) {
  let mixed = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    mixed |= Math.round(((from >> shift) & 255) * (1 - part) + ((to >> shift) & 255) * part) << shift;
  }
  return mixed;
}

/** @param {number} color */
function opacity(color) {
  return 1 - (color >>> 24) / 255;
}

/**
 * @param {number} value
 * @param {number} digits
 */
function hex(value, digits) {
  return value.toString(16).padStart(digits, "0");
}

/**
 * Returns a function that keeps the results of another, up to a number of them.
 * @template T
 * @param {number} most
 * @param {(key: number) => T} make
 * @returns {(key: number) => T}
 */
function cached(most, make) {
  /** @type {Map<number, T>} */
  const results = new Map();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= most) results.clear();
      results.set(key, (result = make(key)));
    }
    return result;
  };
}

const cssOf = cached(4096, (rgb) => `#${hex(rgb, 6)}`);

/**
 * Returns a colour without its opacity.
 * @param {number} color
 */
function css(color) {
  return cssOf(color & 0xffffff);
}

// A glow is a small image, stretched: that is far cheaper than a blur.
const glowOf = cached(64, (rgb) => {
  const side = 128;
  const image = new ImageData(side, side);
  const pixels = new DataView(image.data.buffer);
  for (let i = 0; i < side * side; i++) {
    const x = (2 * (i % side) + 1) / side - 1;
    const y = (2 * Math.floor(i / side) + 1) / side - 1;
    const near = Math.max(1 - x * x - y * y, 0);
    pixels.setUint32(4 * i, (rgb << 8) | Math.round(255 * near * near * near));
  }
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
});

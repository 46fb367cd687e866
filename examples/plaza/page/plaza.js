// The plaza's page: the door, the keys and the chat. The rest is in Go.

import '../wasm_exec.js';
import { $, element, sentence } from '../dom.js';
import { colours, drawPlaza, drawWalker, hats } from './draw.js';

/**
 * @typedef {{id: number, prefab: string, x: number, y: number, angle: number, speed: number, colour: number, hat: number, name: string, atHand: boolean}} Thing
 * @typedef {{avatar: number, name: string, text: string}} Remark
 * @typedef {{connected: boolean, authority: boolean, error: string, made: number, things: Thing[], remarks: Remark[]}} View
 */

const query = new URLSearchParams(location.search);
const room = query.get('room') || 'plaza';
const bot = query.has('bot') && query.get('bot') !== '0';
const look = { name: '', colour: Math.floor(Math.random() * colours.length), hat: 0, ...remembered() };
/** @type {Set<string>} */
const keys = new Set();
/** @type {Map<number, string>} */
const bubbles = new Map();
/** @type {{x: number, y: number} | undefined} Where a finger is, on the canvas. */
let finger;
/** @type {ReturnType<typeof drawPlaza> | undefined} */
let toPlaza;

/** @returns {Partial<typeof look>} */
function remembered() {
  try {
    return JSON.parse(localStorage.getItem('retick.plaza')) ?? {};
  } catch {
    return {}; // storage is turned off
  }
}

/** @returns {Promise<{go: Record<string, Function>, server: string}>} */
async function load() {
  const [program, site] = await Promise.all([fetch('game.wasm').then((file) => file.arrayBuffer()), fetch('../retick.json').then((file) => file.json())]);
  const runtime = new Go();
  const { instance } = await WebAssembly.instantiate(program, runtime.importObject);
  const go = await new Promise((resolve) => {
    globalThis.plazaStarted = resolve;
    runtime.run(instance);
  });
  return { go, server: site.server ?? new URL('..', import.meta.url).href };
}

function showLook() {
  const c = $('mirror').getContext('2d');
  c.reset();
  c.transform(65, 0, 0, 65, 120, 125);
  drawWalker(c, { ...look, angle: -Math.PI / 2, speed: 0 });
}

/** @returns {[number, number]} */
function stick() {
  const self = globalThis.plaza?.things.find(({ prefab }) => prefab === 'self');
  if (finger && self) {
    const to = toPlaza(finger.x, finger.y);
    return Math.hypot(to.x - self.x, to.y - self.y) < 0.3 ? [0, 0] : [to.x - self.x, to.y - self.y];
  }
  const held = (...codes) => Number(codes.some((code) => keys.has(code)));
  return [held('ArrowRight', 'KeyD') - held('ArrowLeft', 'KeyA'), held('ArrowUp', 'KeyW') - held('ArrowDown', 'KeyS')];
}

/** @param {Remark} remark */
function showRemark({ avatar, name, text }) {
  const line = element('li', {}, element('b', {}, element('bdi', {}, name)), element('bdi', {}, text));
  $('remarks').append(line);
  if ($('remarks').children.length > 6) $('remarks').firstChild.remove();
  bubbles.set(avatar, text);
  setTimeout(() => bubbles.get(avatar) === text && bubbles.delete(avatar), 5000);
  setTimeout(() => line.remove(), 15_000);
}

/** @param {View} view */
function show(view) {
  globalThis.plaza = view; // for the console
  toPlaza = drawPlaza($('view'), view.things, bubbles);
  view.remarks.forEach(showRemark);
  const cubes = view.things.filter(({ prefab }) => prefab === 'cube').length;
  $('company').textContent = view.connected ? `${view.things.length - cubes} here · cubes: ${cubes}${view.authority ? ' · you are the authority' : ''}` : '';
  [$('stall').hidden, $('chat').hidden, $('door').hidden] = [view.connected || Boolean(view.error), !view.connected, !view.error];
  if (view.error) $('trouble').textContent = sentence(view.error);
}

/** @param {Record<string, Function>} go */
function play(go) {
  const metronome = new Worker('../metronome.js'); // a hidden tab must keep its place
  metronome.onmessage = () => (go.update(...stick()), metronome.postMessage(100));
  metronome.postMessage(0);
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    go.update(...stick());
    show(JSON.parse(go.view()));
  });

  const buttons = [...$('actions').children];
  for (const button of buttons) button.onclick = () => (go.act(button.dataset.act), button.blur());
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') $('remark').blur();
    if (event.target !== document.body || event.ctrlKey || event.metaKey) return;
    const button = buttons.find(({ dataset }) => dataset.key === event.code);
    if (button || event.key === 'Enter' || event.code.startsWith('Arrow')) event.preventDefault();
    if (event.key === 'Enter') $('remark').focus();
    if (!event.repeat) button?.click();
    keys.add(event.code);
  });
  addEventListener('keyup', (event) => keys.delete(event.code));
  addEventListener('blur', () => keys.clear());
  $('view').onpointerdown = $('view').onpointermove = (event) => (finger = event.buttons ? { x: event.offsetX, y: event.offsetY } : undefined);
  $('view').onpointerup = $('view').onpointerleave = () => (finger = undefined);
  $('chat').onsubmit = (event) => {
    event.preventDefault();
    if ($('remark').value.trim()) go.act('say', $('remark').value.trim());
    $('remark').value = '';
    $('remark').blur();
  };
}

$('room').textContent = room;
$('nickname').value = query.get('name') ?? (bot ? '' : look.name);
$('colour').onclick = () => ((look.colour = (look.colour + 1) % colours.length), showLook());
$('hat').onclick = () => ((look.hat = (look.hat + 1) % hats), showLook());
showLook();
drawPlaza($('view'), [], bubbles);

try {
  const { go, server } = await load();
  let playing = false;
  $('door').onsubmit = (event) => {
    event.preventDefault();
    look.name = $('nickname').value.trim();
    $('trouble').textContent = go.enter(server, room, look.name, look.colour, look.hat, bot);
    if ($('trouble').textContent) return;
    if (!playing) play(go);
    playing = true;
    document.activeElement.blur();
    try {
      if (!bot) localStorage.setItem('retick.plaza', JSON.stringify(look));
    } catch {
      // storage is turned off
    }
  };
  $('enter').disabled = false;
  if (bot) $('door').requestSubmit();
} catch (error) {
  $('trouble').textContent = sentence(`the plaza cannot start: ${error.message}`);
}

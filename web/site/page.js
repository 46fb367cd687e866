// The demo's page. It uses only the API of retick.js, so a page of your own can do all that it does.

import { addressWith, logToShow, playerName, wantedMatch, wantedWeather } from './address.js';
import { connectChat } from './chat.js';
import { Deck } from './deck.js';
import { $, element, notify, sentence } from './dom.js';
import { prepareInvitation } from './invitation.js';
import { headCount } from './names.js';
import { connectPanel, showFigures } from './panel.js';
import { Controls, load } from './retick.js';

/** @typedef {Awaited<ReturnType<typeof load>>} Engine */

/** @type {import('./match.js').Match | undefined} */
let match;
/** @type {Deck} */
let deck;
/** A client of a host has no log, and no link to the other players. */
let hosted = false;
const controls = new Controls($('view'));

/** @param {string} address To go to, once our seat is free for someone else. */
async function moveOn(address) {
  await Promise.race([match?.leave(), new Promise((resolve) => setTimeout(resolve, 1500))]);
  location.assign(address);
}

const dismiss = () => ($('notice').hidden = true);

const newRoom = () => moveOn(addressWith({ room: null, players: null, watch: null, replay: null, rtt: null, loss: null }));

/**
 * @param {string} headline
 * @param {string} cause
 * @param {Record<string, () => void>} [choices]
 */
function fail(headline, cause, choices = {}) {
  console.log(`FAILED: ${cause}`);
  notify(headline, sentence(cause), { ...choices, 'Try again': () => location.reload(), 'New room': newRoom }, true);
}

/**
 * @param {string} label
 * @param {{game: string, model?: string}} choice
 * @param {boolean} current
 * @returns {HTMLElement} A link to a new match.
 */
function offer(label, { game, model }, current) {
  const link = element('a', { href: `?${new URLSearchParams({ game, ...(model === 'server' && { model }) })}` }, label);
  if (current) link.setAttribute('aria-current', 'page');
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    moveOn(link.href);
  };
  return link;
}

/**
 * @param {Engine} engine
 * @param {{game?: string, model?: string}} current
 */
function listChoices({ games, site }, { game = '', model = 'rollback' } = {}) {
  const drawn = games.filter(({ hasLook }) => hasLook);
  for (const { name } of drawn.length ? drawn : games) {
    $('games').append(offer(name, { game: name, model }, name.toLowerCase() === game.toLowerCase()));
  }
  for (const name of site.apps ?? []) $('games').append(element('a', { href: `${name}/` }, name));
  // Only a server that has bots has hosts.
  if (site.bots && game) $('models').append(...['rollback', 'server'].map((name) => offer(name, { game, model: name }, name === model)));
}

/** @param {Engine} engine */
async function play(engine) {
  const options = wantedMatch(engine.site, engine.games);
  const weather = wantedWeather();
  hosted = options.model === 'server';
  document.title = `${options.game} · retick`;
  listChoices(engine, options);
  prepareInvitation(engine.site, options);
  $('room').textContent = options.room;
  $('name').value = options.name;
  $('name').onchange = () => {
    playerName($('name').value.replace(/\p{C}/gu, '').replace(/\s+/g, ' ').trim());
    history.replaceState(null, '', addressWith({ name: null }));
    location.reload();
  };

  notify('Connecting');
  options.onWaiting = ({ occupants: { length: joined }, players }) => {
    if (joined >= players || (options.fill && engine.site.bots)) return notify('Connecting');
    if (hosted) return notify('Waiting for the host');
    const bots = engine.site.bots && !options.watch && { 'Fill with bots': () => location.replace(addressWith({ fill: 1 })) };
    notify('Waiting for players', `${joined} of ${players} are here.`, { Invite: () => $('invite').click(), ...bots });
  };
  try {
    match = await engine.join(options);
  } catch (error) {
    const watch = !options.watch && /room is full|seats are taken/.test(error.message) && { Watch: () => moveOn(addressWith({ watch: 1 })) };
    return fail('Cannot join', error.message, watch || {});
  }

  globalThis.match = match; // for the console
  notify('Connecting');
  connectPanel(match, controls, !options.bot && !options.watch, weather);
  match.addEventListener('news', ({ detail }) => hear(detail));
  const figures = setInterval(() => showFigures(match.status()), 200);
  $('corrections').parentElement.hidden = !hosted;
  if (!hosted) connectChat(match, options.name);
  $('rewatch').onclick = () => deck.load(match.log(), match.status().phase === 'running');
  $('rewatch').disabled = $('rewatch').hidden = $('plant').hidden = hosted;

  const status = await match.ended;
  clearInterval(figures);
  showFigures(status);
  conclude(status);
}

/** @param {import('./match.js').News} news */
function hear({ kind, timedOut }) {
  if ((kind === 'started' || kind === 'joined') && !$('notice').classList.contains('failed')) dismiss();
  if (kind === 'rejoining') notify('Rejoining');
  // The last two cannot tell whose network has failed, so each plays on.
  const { seat, seats } = match.status();
  if (kind === 'left' && timedOut && !hosted && seats.every(({ playing }, i) => playing === (i === seat))) {
    notify('You are on your own', 'The other player has gone silent, and may be playing on without you.', { 'Play on': dismiss, Rejoin: () => location.reload() });
  }
}

/** @param {import('./match.js').MatchStatus} status */
function conclude({ phase, error, hash, agreedFrame, seats }) {
  const replay = !hosted && { Replay: () => $('rewatch').click() };
  if (phase === 'finished') {
    const players = seats.filter((seat) => seat.playing).length;
    const outcome = `${players === 1 ? 'ends' : 'agree'} on ${hash} after ${agreedFrame} frames`;
    console.log(`ok: ${players} ${players === 1 ? 'player' : 'players'} ${outcome}`); // as a terminal says it
    notify('The match is over', sentence(`${headCount(seats).join(' and ') || 'The others'} ${outcome}`), { 'Play again': () => location.reload(), ...replay });
  } else if (phase !== 'left') {
    fail(phase === 'desynced' ? 'The match has desynced' : 'Out of the match', error);
  }
}

/** @param {string} address Of a log on this site. */
async function showLog(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server has no log ${address.slice(0, 100)}: it answered ${response.status}`);
  const log = new Uint8Array(await response.arrayBuffer());
  notify('Replay', '', { 'Play it': () => deck.load(log), 'New room': newRoom });
  deck.load(log);
}

let drawingFailed = false;

function draw() {
  requestAnimationFrame(draw);
  try {
    if (deck.loaded) deck.draw($('view'));
    else match?.draw($('view'));
  } catch (error) {
    if (drawingFailed) return;
    drawingFailed = true;
    console.error(error.stack);
    notify('The game cannot be drawn', `${sentence(error.message)} The console says where.`, { Close: dismiss }, true);
  }
}

// A page that comes back from the browser's memory has hung up.
addEventListener('pageshow', (event) => event.persisted && location.reload());

try {
  const engine = await load();
  deck = new Deck(engine, controls);
  requestAnimationFrame(draw);
  const app = engine.site.apps?.find((name) => name === (new URLSearchParams(location.search).get('game') ?? engine.site.app));
  if (app) {
    location.replace(`${app}/${location.search}`);
  } else if (logToShow()) {
    listChoices(engine);
    for (const part of [$('name'), $('invite'), $('room').parentElement]) part.hidden = true;
    await showLog(logToShow());
  } else {
    await play(engine);
  }
} catch (error) {
  fail('Cannot start', error.message);
}

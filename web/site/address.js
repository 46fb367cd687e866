// The page's address says which match it plays.

/** @typedef {import('./retick.js').Site} Site */
/** @typedef {import('./retick.js').Game} Game */

const query = new URLSearchParams(location.search);

/** @type {(words: string) => string} */
const pick = (words) => {
  const list = words.split(' ');
  return list[Math.floor(Math.random() * list.length)];
};

/** @returns {string} Hard to guess, since whoever knows a room's name can enter it. */
const newRoom = () => Array.from(crypto.getRandomValues(new Uint8Array(10)), (n) => 'abcdefghijkmnpqrstuvwxyz23456789'[n % 32]).join('');

/** @type {(key: string) => boolean} */
const flag = (key) => query.has(key) && !['0', 'false', 'no', 'off'].includes(query.get(key).toLowerCase());

/**
 * @param {string} key
 * @returns {number | undefined}
 */
function number(key) {
  const text = query.get(key)?.trim();
  if (!text) return undefined;
  if (!/^\d{1,9}$/.test(text)) throw new Error(`the address has ${key}=${text.slice(0, 20)}, which is not a whole number`);
  return Number(text);
}

/** @returns {{rtt?: number, loss?: number}} Where the sliders start. */
export const wantedWeather = () => ({ rtt: number('rtt'), loss: number('loss') });

/** @returns {string | null} The address of a log to show, in place of a match. */
export const logToShow = () => query.get('replay');

/**
 * Reads the address. If that names no room it makes one up, with bots, and writes it back.
 * @param {Site} site
 * @param {Game[]} games
 * @returns {import('./match.js').JoinOptions}
 */
export function wantedMatch(site, games) {
  const game = query.get('game') || site.game;
  const { minPlayers = 2, maxPlayers = 2 } = games.find(({ name }) => name.toLowerCase() === game.toLowerCase()) ?? {};
  const players = number('players') ?? Math.min(Math.max(site.players ?? 2, minPlayers), maxPlayers);
  if (!query.get('room')) {
    if (flag('watch')) throw new Error('the address names no room to watch');
    const fresh = { room: newRoom(), game, players, recover: 1, ...(site.bots && { fill: 1 }) };
    for (const [key, value] of Object.entries(fresh)) if (!query.get(key)) query.set(key, value);
    history.replaceState(null, '', `?${query}`);
  }
  return {
    room: query.get('room'), game, players, name: playerName(), frames: number('frames'), delay: number('delay'),
    bot: flag('bot'), watch: flag('watch'), fill: flag('fill'), recover: flag('recover'),
    via: query.get('via') || undefined, model: query.get('model')?.toLowerCase() || undefined,
  };
}

/**
 * @param {Record<string, string | null>} changes Null removes a key.
 * @returns {string} This page's address, with changes.
 */
export function addressWith(changes) {
  const changed = new URLSearchParams(query);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) changed.delete(key);
    else changed.set(key, value);
  }
  return `?${changed}`;
}

/**
 * @param {string} [chosen] A new name, to keep for later visits.
 * @returns {string} The player's name. One that is made up lasts as long as the tab.
 */
export function playerName(chosen) {
  const key = 'retick.name';
  const madeUp = `${pick('Swift Bold Calm Keen Lucky Sly Merry Wild')} ${pick('Otter Heron Lynx Moth Newt Wren Hare Vole')}`;
  try {
    if (chosen !== undefined) localStorage.setItem(key, chosen);
    sessionStorage.setItem(key, sessionStorage.getItem(key) ?? madeUp);
    return query.get('name') || localStorage.getItem(key) || sessionStorage.getItem(key);
  } catch {
    return query.get('name') || madeUp; // storage is turned off
  }
}

// The JavaScript API of retick: load the games, then join a match or play a log.

import './wasm_exec.js';
import { checked } from './bridge.js';
import { Match } from './match.js';
import { Replay } from './replay.js';

export { Controls } from './controls.js';

/**
 * @typedef {object} Site What retick.json says. Each key is optional.
 * @property {string} [server] Where rooms are, if not where this file came from.
 * @property {string} [invite] The address by which others reach this page, if it is opened as localhost.
 * @property {string} [game] The default game.
 * @property {number} [players] The default size of a room.
 * @property {[string, string][]} [setup] Changes to that game's setup: a path and a value each.
 * @property {{url: string, username?: string, password?: string}[]} [iceServers]
 * @property {string[]} [apps] The site's other programs, each in a folder of its name.
 * @property {string} [app] The one of those to open unless a game is named.
 * @property {boolean} [bots] Whether the server can fill empty seats.
 * @property {string} [command] The name of the program, for the line by which a terminal joins.
 */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {number} version
 * @property {number} minPlayers
 * @property {number} maxPlayers
 * @property {boolean} hasLook Whether it has drawing code of its own.
 */

/** The games of one program. */
class Engine {
  #go;

  /**
   * @param {import('./bridge.js').Handle} go
   * @param {Site} site
   */
  constructor(go, site) {
    this.#go = go;
    /** @type {Game[]} */
    this.games = JSON.parse(go.games());
    this.site = { game: this.games[0].name, server: new URL('.', import.meta.url).href, ...site };
  }

  /**
   * Waits in a room until its match starts, or enters the one that is under way.
   * @param {import('./match.js').JoinOptions} options
   * @returns {Promise<Match>}
   */
  join(options) {
    const { server, iceServers, game, setup } = this.site;
    const ours = (options.game ?? game).toLowerCase() === game.toLowerCase();
    return Match.join(this.#go, { server, iceServers, game, ...options }, (ours && setup) || []);
  }

  /**
   * Lists the open rooms of a game.
   * @param {{game?: string, mode?: string, server?: string, credential?: string}} [options]
   * @returns {Promise<{room: string, mode: string, joined: number, players: number, locked: boolean, playing: boolean}[]>}
   */
  async rooms(options = {}) {
    const { server, game } = this.site;
    const list = await new Promise((resolve) => this.#go.rooms(JSON.stringify({ server, game, ...options }), resolve));
    if (list instanceof Error) throw list;
    return JSON.parse(list);
  }

  /**
   * Opens a log, and starts to play it.
   * @param {Uint8Array} log
   * @returns {Replay}
   */
  replay(log) {
    if (!(log instanceof Uint8Array)) throw new TypeError('a log must be given as a Uint8Array');
    return new Replay(checked(this.#go.replay(log)));
  }
}

/**
 * @param {string} name Of a file beside this one.
 * @returns {Promise<Response>}
 */
async function get(name) {
  const response = await fetch(new URL(name, import.meta.url)).catch(() => {
    throw new Error(`cannot reach the server for ${name}`);
  });
  if (!response.ok) throw new Error(`the server has no ${name}: it answered ${response.status}`);
  return response;
}

/**
 * Fetches and starts the program.
 * @returns {Promise<Engine>}
 */
export async function load() {
  if (!globalThis.WebAssembly) throw new Error('this browser has WebAssembly turned off');
  const [program, site] = await Promise.all([get('game.wasm'), get('retick.json').then((file) => file.json())]);
  const go = new Go();
  // A host that does not know the type of wasm rules out compiling it as it comes.
  const { instance } = await (program.headers.get('Content-Type') === 'application/wasm'
    ? WebAssembly.instantiateStreaming(program, go.importObject)
    : WebAssembly.instantiate(await program.arrayBuffer(), go.importObject));
  const handle = await new Promise((resolve, reject) => {
    globalThis.retickStarted = resolve;
    go.run(instance).then(() => reject(new Error('the program ended as it started: the console says why')), reject);
  });
  delete globalThis.retickStarted;
  return new Engine(checked(handle), site);
}

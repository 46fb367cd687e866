import { checked, drawOn, feed, leavesOf, textOf } from './bridge.js';

/** @typedef {import('./bridge.js').Handle} Handle */
/** @typedef {import('./bridge.js').Fields} Fields */

/**
 * @typedef {object} JoinOptions
 * @property {string} [room] Its name. Give this, or `code`, or `queue`.
 * @property {string} [code] The join code of a room that exists.
 * @property {boolean} [queue] Play with anyone who wants the same game, mode and players.
 * @property {string} [mode]
 * @property {string} [password] The room's.
 * @property {string} [credential] For a server that asks who the player is.
 * @property {number} [minPlayers] Start with so many once all are ready, if this peer is the first in the room.
 * @property {boolean} [listed] Show the room in the list, likewise.
 * @property {boolean} [ready]
 * @property {'webrtc' | 'turn' | 'websocket'} [via] The first two fall back to the last.
 * @property {'rollback' | 'server'} [model] The second is for a room that has a host.
 * @property {string} [game]
 * @property {number} [players] The size of the room: 2, or as near as the game allows.
 * @property {string} [name] The player's.
 * @property {boolean} [watch] Be a spectator.
 * @property {boolean} [bot] Let the game's bot play.
 * @property {boolean} [fill] Ask the server for bots in the empty seats, and for a host if the model needs one.
 * @property {number} [frames] The length of the match, if this peer is the first in the room.
 * @property {boolean} [recover] Play on after a desync, likewise.
 * @property {number} [delay] Frames of input delay.
 * @property {Fields} [setup] Changes to the game's setup. Without any, the room's first player decides.
 * @property {string} [server]
 * @property {import('./retick.js').Site['iceServers']} [iceServers]
 * @property {(gathering: Gathering) => void} [onWaiting]
 * @property {AbortSignal} [signal] Stops the waiting.
 */

/**
 * @typedef {object} Gathering A room that waits for its match.
 * @property {string} room
 * @property {string} code For others to join by. A queue has neither.
 * @property {number} players
 * @property {number} minPlayers
 * @property {{name: string, ready: boolean}[]} occupants
 * @property {number} self Our index among them, or -1 for a spectator.
 * @property {(ready: boolean) => void} setReady
 */

/**
 * @typedef {object} MatchStatus
 * @property {'connecting' | 'running' | 'finished' | 'left' | 'desynced' | 'dropped'} phase
 * @property {string} error Why it desynced or was dropped, or else empty.
 * @property {Fields | null} result If the game's rules ended the match.
 * @property {string} game
 * @property {string} room
 * @property {number} seat Ours, or -1 for a spectator.
 * @property {number} frame The live state, which may be a prediction.
 * @property {number} agreedFrame The latest state on which every player agrees.
 * @property {string} hash Of that state.
 * @property {number} ping The round trip to the farthest player, in milliseconds.
 * @property {number} rollback The deepest of the last second or two, in frames.
 * @property {number} rollbacks How many there have been.
 * @property {number} corrections How many of a host's results were not as predicted.
 * @property {{name: string, bot: boolean, playing: boolean, via: string}[]} seats
 * @property {number} spectators
 * @property {string[]} buttons What the pad's buttons do.
 * @property {{control: string, action: string}[]} help What the other controls do.
 * @property {boolean} slow Whether this machine has lately been too slow to keep up with the match.
 */

/**
 * @typedef {object} News
 * @property {string} kind
 * @property {number} frame
 * @property {number} seat
 * @property {string} text
 * @property {boolean} [timedOut] Whether one who left was given up for its silence.
 */

/** How often in a row a peer that was given up tries to get back in. */
const maxRejoins = 3;

/** A tab keeps its seat's token, so that it gets the seat back after a reload. */
const tokens = {
  /** @type {(options: JoinOptions) => string} */
  key: ({ server, room, code, watch }) => JSON.stringify(['retick.token', server, room || code, Boolean(watch)]),
  /** @type {(options: JoinOptions, token?: string) => string} Stores the token, if one is given. */
  use(options, token) {
    try {
      if (token !== undefined) sessionStorage.setItem(this.key(options), token);
      return sessionStorage.getItem(this.key(options)) ?? '';
    } catch {
      return token ?? ''; // storage is turned off
    }
  },
};

/**
 * @param {Handle} engine
 * @param {JoinOptions & {token: string}} options
 * @returns {Promise<Handle>}
 */
async function enter(engine, { onWaiting, signal, ...options }) {
  signal?.throwIfAborted();
  let attempt;
  const setReady = (ready) => attempt?.ready(Boolean(ready));
  const waiting = (news) => queueMicrotask(() => onWaiting?.({ ...JSON.parse(news), setReady }));
  const outcome = new Promise((resolve) => {
    attempt = checked(engine.join(JSON.stringify(options), waiting, resolve));
    signal?.addEventListener('abort', attempt.cancel);
  });
  const handle = await outcome;
  signal?.removeEventListener('abort', attempt.cancel);
  attempt.release();
  attempt = undefined;
  if (handle instanceof Error) throw signal?.aborted ? signal.reason : handle;
  return checked(handle);
}

/**
 * This tab's part in a match. It ticks by itself, also while the tab is hidden.
 *
 * It dispatches `news`, whose `detail` is a {@link News}, and `chat`, whose `detail` has a `seat` and a `text`.
 */
export class Match extends EventTarget {
  /** @type {{read(): import('./controls.js').Pad} | null} Read before each tick and each picture. */
  controls = null;
  /** @type {Promise<MatchStatus>} Resolves when the match is over for this tab, however it went. */
  ended;

  #go;
  #enter;
  #options;
  #metronome = new Worker(new URL('metronome.js', import.meta.url));
  #over = new AbortController();
  #resolveEnded;
  /** @type {'ticking' | 'away' | 'rejoining' | 'over'} */
  #stage = 'ticking';
  #leaving = new AbortController();
  #rejoins = 0;
  #impairment = [0, 0];
  #failure = '';
  #closed = Promise.resolve();

  /**
   * @param {Handle} engine
   * @param {JoinOptions} options
   * @param {[string, string][]} setup The site's own changes.
   * @returns {Promise<Match>}
   */
  static async join(engine, options, setup) {
    const whole = { ...options, setup: [...setup, ...leavesOf(options.setup ?? {})] };
    const again = (room, token, signal) => enter(engine, { ...whole, room, code: '', queue: false, token, signal });
    return new Match(await enter(engine, { ...whole, token: tokens.use(options) }), again, options);
  }

  /**
   * @param {Handle} go
   * @param {(room: string, token: string, signal: AbortSignal) => Promise<Handle>} again
   * @param {JoinOptions} options
   */
  constructor(go, again, options) {
    super();
    [this.#go, this.#enter, this.#options] = [go, again, options];
    this.ended = new Promise((resolve) => (this.#resolveEnded = resolve));
    tokens.use(options, this.#rawStatus().token);
    addEventListener('pagehide', () => this.#goAway(), { signal: this.#over.signal });
    addEventListener('pageshow', () => this.#stage === 'away' && this.#rejoinOrEnd(), { signal: this.#over.signal });
    this.#metronome.onmessage = () => this.#metronome.postMessage(this.#update());
    this.#metronome.postMessage(0);
  }

  /** @returns {MatchStatus} */
  status() {
    const { token, lost, ...status } = this.#rawStatus();
    if (this.#stage === 'rejoining') return { ...status, phase: 'connecting', error: '' };
    const error = this.#failure || status.error;
    return { ...status, error, phase: error && status.phase !== 'desynced' ? 'dropped' : status.phase };
  }

  /** @returns {Record<string, Fields>} The live state, by component, resource and table. */
  state() {
    return JSON.parse(this.#go.state());
  }

  /** @param {HTMLCanvasElement} canvas */
  draw(canvas) {
    this.#update();
    drawOn(this.#go, canvas);
  }

  /** @param {Fields} input What the player holds from now on. Fields left out are neutral. */
  setInput(input) {
    this.#go.input(JSON.stringify(leavesOf(input)));
    this.controls = null;
  }

  /**
   * @param {string} name Of one of the game's commands.
   * @param {Fields} fields
   */
  command(name, fields = {}) {
    this.#go.command(String(name), textOf(fields));
  }

  /** @param {string} text A line of chat for everyone else, of up to 200 characters. */
  say(text) {
    this.#go.say(String(text));
  }

  /**
   * @param {number} latency Milliseconds to add to each round trip.
   * @param {number} loss The share of datagrams to lose each way, from 0 to 1.
   */
  impair(latency, loss = 0) {
    this.#go.impair(Number(latency), Number(loss));
    this.#impairment = [Number(latency), Number(loss)];
  }

  /** Flips a bit of this tab's state. */
  plantDesync() {
    this.#go.plant();
  }

  /** @returns {import('./diagnosis.js').Diagnosis | null} Of the first desync. */
  diagnosis() {
    return JSON.parse(this.#go.diagnosis());
  }

  /** @returns {Uint8Array | null} The report of the first desync, for `retick inspect`. */
  report() {
    return this.#go.report();
  }

  /** @returns {Uint8Array} The log so far. It is whole once the match has ended. */
  log() {
    return this.#go.log();
  }

  /** @returns {Promise<void>} Resolves when the others have let this tab go, and its seat is free. */
  async leave() {
    this.#leaving.abort();
    this.#go.leave();
    await this.ended;
    await this.#closed;
  }

  /** Leaves, and frees the match's memory. Nothing may follow. */
  async close() {
    await this.leave();
    this.#go.release();
  }

  /** @returns {MatchStatus & {token: string, lost: boolean}} */
  #rawStatus() {
    return JSON.parse(this.#go.status());
  }

  /** @returns {number} The milliseconds until the next tick. */
  #update() {
    const idle = 50;
    if (this.#stage !== 'ticking') return idle;
    let wait = -1;
    try {
      feed(this.#go, this.controls);
      wait = this.#go.update();
    } catch (error) {
      this.#failure = error.message;
    }
    if (wait < 0) this.#stage = 'over';
    for (const news of JSON.parse(this.#go.events() ?? '[]')) this.#tell(news);
    for (const detail of JSON.parse(this.#go.chat() ?? '[]')) this.dispatchEvent(new CustomEvent('chat', { detail }));
    if (wait < 0) this.#rejoinOrEnd();
    return wait < 0 ? idle : Math.ceil(wait);
  }

  /** @param {News} news */
  #tell(news) {
    const { seat } = this.#rawStatus();
    const admitted = news.kind === 'joined' ? news.seat === seat : news.kind === 'started' && (seat < 0 || news.frame === 0);
    if (admitted) this.#rejoins = 0;
    this.dispatchEvent(new CustomEvent('news', { detail: news }));
  }

  /** The page may tick again before it goes. That must not end the match, which would free the seat. */
  #goAway() {
    if (this.#stage === 'ticking') this.#stage = 'away';
    this.#go.hangUp();
  }

  async #rejoinOrEnd() {
    const { room, token, lost: givenUp, frame, seat } = this.#rawStatus();
    const lost = givenUp || this.#stage === 'away';
    const old = this.#go;
    const close = () => new Promise((resolve) => old.close(resolve));
    if (lost && !this.#failure && !this.#leaving.signal.aborted && this.#rejoins++ < maxRejoins) {
      this.#stage = 'rejoining';
      this.#tell({ kind: 'rejoining', frame, seat, text: 'this peer has lost the match, so it joins the room again' });
      old.hangUp();
      try {
        this.#go = await this.#enter(room, token, this.#leaving.signal);
        close().then(old.release);
        tokens.use(this.#options, this.#rawStatus().token);
        this.#go.impair(...this.#impairment);
        if (this.#leaving.signal.aborted) this.#go.leave();
        this.#stage = 'ticking';
        return;
      } catch (error) {
        this.#failure = error.message;
      }
    } else if (lost && !this.#rawStatus().error) {
      this.#failure ||= 'the page was frozen for too long';
    }
    this.#stage = 'over';
    this.#metronome.terminate();
    this.#over.abort();
    this.#closed = close();
    this.#resolveEnded(this.status());
  }
}

// The figures and the controls around a live match.

import { showDiagnosis } from './diagnosis.js';
import { $, announce, element } from './dom.js';
import { headCount, nameOf, some } from './names.js';

/** @typedef {import('./controls.js').Controls} Controls */
/** @typedef {import('./match.js').Match} Match */
/** @typedef {import('./match.js').MatchStatus} MatchStatus */

const buttonKeys = [['Space'], ['J', 'Z'], ['K', 'X'], ['L', 'C']];

/** How each piece of news reads, after the player's name if it is about one. */
const aboutPlayers = { joined: 'joined', left: 'left', interrupted: 'has gone quiet', resumed: 'is back', held: 'paused the match' };
const aboutTheMatch = { released: 'The match goes on', recovered: 'Recovered from a desync', rejoining: 'Lost touch with the others' };

/** The other players' accounts of a desync take a round trip to come. */
const testimonyWait = 1000;

/**
 * @param {Match} match
 * @param {Controls} controls
 * @param {boolean} steering Whether a person plays.
 * @param {{rtt?: number, loss?: number}} weather
 */
export function connectPanel(match, controls, steering, weather) {
  // While a replay is on show, it has the controls and the player stands still.
  match.controls = { read: () => (document.body.classList.contains('replaying') ? {} : controls.read()) };
  if (steering) offerControls(match, controls);
  connectSliders(match, weather);
  connectNews(match);
  $('plant').onclick = () => {
    match.plantDesync();
    spendDiagnosis();
  };
  // After a click the keys are the game's again. Whoever came by the keyboard keeps their place.
  addEventListener('pointerup', () => setTimeout(() => {
    if (document.activeElement?.matches('button:not(dialog *), [type=range]')) document.activeElement.blur();
  }));
}

function spendDiagnosis() {
  Object.assign($('plant'), { disabled: true, onclick: null, title: 'Only the first desync of a match is diagnosed' });
}

/**
 * @param {Match} match
 * @param {Controls} controls
 */
function offerControls(match, controls) {
  /** @type {(keys: string[], meaning: string) => HTMLElement} */
  const hint = (keys, meaning) => element('span', {}, ...keys.flatMap((key) => [element('kbd', {}, key), ' ']), meaning);
  const { help, buttons } = match.status();
  $('help').append(...help.map(({ control, action }) => hint([control], action)));
  controls.addStick($('stick'));
  buttons.slice(0, buttonKeys.length).forEach((meaning, i) => {
    if (!meaning) return;
    $('help').append(hint(buttonKeys[i], meaning));
    controls.addButton($('buttons').appendChild(element('div', {}, meaning)), i);
  });
  $('touch').hidden = !matchMedia('(pointer: coarse)').matches;
  addEventListener('pointerdown', (event) => event.pointerType === 'touch' && ($('touch').hidden = false));
}

/**
 * @param {Match} match
 * @param {{rtt?: number, loss?: number}} weather
 */
function connectSliders(match, weather) {
  const [latency, loss] = [$('latency'), $('loss')];
  [latency.value, loss.value] = [weather.rtt ?? latency.value, weather.loss ?? loss.value];
  latency.oninput = loss.oninput = () => {
    match.impair(latency.valueAsNumber, loss.valueAsNumber / 100);
    $('latency-value').textContent = `${latency.value} ms`;
    $('loss-value').textContent = `${loss.value}%`;
  };
  latency.oninput();
}

/** @param {Match} match */
function connectNews(match) {
  /** @type {string[]} A seat may have a new name before the news of its last player comes. */
  const names = match.status().seats.map((_, seat, seats) => nameOf(seats, seat));
  let diagnosed = false;
  match.addEventListener('news', ({ detail: { kind, seat } }) => {
    const status = match.status();
    if (kind === 'joined') names[seat] = nameOf(status.seats, seat);
    if (kind in aboutPlayers && seat !== status.seat) announce(`${names[seat]} ${aboutPlayers[kind]}`);
    if (kind in aboutTheMatch) announce(aboutTheMatch[kind]);
    if ((kind === 'recovered' || kind === 'desynced') && !diagnosed) {
      diagnosed = true;
      spendDiagnosis();
      setTimeout(() => showDiagnosis(match), testimonyWait);
    }
  });
}

/** A shorter stall is not worth a word. */
const stallWait = 1500;
let progress = { frame: -1, at: 0 };

/** @param {MatchStatus} status */
export function showFigures(status) {
  if (status.agreedFrame !== progress.frame) progress = { frame: status.agreedFrame, at: performance.now() };
  $('stall').hidden = status.phase !== 'running' || status.slow || performance.now() - progress.at < stallWait;

  $('slow').hidden = status.phase !== 'running' || !status.slow;
  $('company').textContent = [...headCount(status.seats), ...some(status.spectators, 'spectator')].join(' · ');
  $('ping').textContent = `${status.ping} ms`;
  $('rollback').textContent = status.rollback;
  $('depth').style.setProperty('--frames', status.rollback);
  $('corrections').textContent = status.corrections;
  $('frame').textContent = status.agreedFrame;
  $('hash').textContent = status.hash;
  $('plant').disabled = !$('plant').onclick || status.phase !== 'running' || !status.seats[status.seat]?.playing || status.seats.filter((seat) => seat.playing).length < 2;
}

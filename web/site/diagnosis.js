// The card that says where a match desynced.

import { $, download, element, sentence } from './dom.js';
import { nameOf } from './names.js';

/**
 * @typedef {object} Diagnosis What cannot be shown is null.
 * @property {number} frame The first state that differs.
 * @property {string | null} system
 * @property {string | null} entity
 * @property {string | null} component
 * @property {string | null} field
 * @property {string[] | null} values
 * @property {string[] | null} sides Whose each value is.
 * @property {string | null} explanation
 */

/** @param {import('./match.js').Match} match */
export function showDiagnosis(match) {
  const place = match.diagnosis();
  if (!place) return;
  /** @type {(side: string) => string} The report's files know only seats, so both are given. */
  const named = (side) => side.replace(/^seat (\d+)$/, (_, seat) => `${nameOf(match.status().seats, Number(seat))} (${side})`);
  const rows = [
    ['system', place.system], ['entity', place.entity], ['component', place.component], ['field', place.field],
    ...(place.values ?? []).map((value, i) => [named(place.sides?.[i] ?? 'value'), value]),
  ];
  $('finding').textContent = `Desync at frame ${place.frame}`;
  $('place').replaceChildren(...rows.filter(([, value]) => value).flatMap(([term, value]) => [element('dt', {}, term), element('dd', {}, value)]));
  $('explanation').textContent = place.explanation ? sentence(place.explanation) : '';
  $('report').onclick = () => download(`desync-${place.frame}.zip`, match.report());
  $('dismiss').onclick = () => ($('diagnosis').hidden = true);
  $('diagnosis').hidden = false;
}

// The demo's chat.

import { $, element } from './dom.js';
import { nameOf } from './names.js';

const maxLines = 6;
const lineTime = 15_000;

/**
 * @param {string} who
 * @param {string} text
 */
function show(who, text) {
  const line = element('li', {}, element('b', {}, element('bdi', {}, who)), element('bdi', {}, text));
  $('remarks').append(line);
  if ($('remarks').children.length > maxLines) $('remarks').firstChild.remove();
  setTimeout(() => line.remove(), lineTime);
}

/**
 * @param {import('./match.js').Match} match
 * @param {string} name Our own.
 */
export function connectChat(match, name) {
  const box = $('remark');
  $('chat').hidden = false;
  match.ended.then(() => (box.hidden = true));
  match.addEventListener('chat', ({ detail: { seat, text } }) => {
    show(seat < 0 ? 'A spectator' : nameOf(match.status().seats, seat), text);
  });
  $('chat').onsubmit = (event) => {
    event.preventDefault();
    const text = box.value.trim();
    if (text) {
      match.say(text);
      show(name || 'You', text);
    }
    box.value = '';
    box.blur();
  };
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') box.blur();
    if (event.key !== 'Enter' || event.target !== document.body) return;
    event.preventDefault();
    box.focus();
  });
}

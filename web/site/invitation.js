// The dialog with the links to a room.

import { addressWith } from './address.js';
import { $ } from './dom.js';

/** @type {(url: URL) => boolean} */
const isLocal = (url) => /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);

/** @type {(word: string) => string} */
const quoted = (word) => (/^[\w.:/=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * @param {import('./retick.js').Site} site
 * @param {import('./match.js').JoinOptions} options
 */
export function prepareInvitation(site, { room, game, players, model }) {
  const here = new URL(location.href);
  const page = isLocal(here) && site.invite ? new URL(site.invite) : here;
  const guest = { game, players, name: null, bot: null, watch: null, rtt: null, loss: null, delay: null };
  const server = new URL(site.server.includes('://') ? site.server : `http://${site.server}`);
  const setup = (game.toLowerCase() === site.game.toLowerCase() && site.setup) || [];
  $('play-link').value = new URL(addressWith(guest), page);
  $('watch-link').value = new URL(addressWith({ ...guest, watch: 1, fill: null }), page);
  $('peer-line').value = [
    site.command ?? 'retick', 'peer', '--bot', '--server', isLocal(server) && site.invite ? site.invite : server.href,
    '--room', room, '--game', game, ...(model === 'server' ? ['--model', model] : ['--players', String(players)]),
    ...setup.flatMap(([path, value]) => ['--set', `${path}=${value}`]),
    ...(site.iceServers ?? []).flatMap(({ url }) => (url.startsWith('stun') ? ['--stun', url] : [])),
  ].map(quoted).join(' ');
  $('local-only').hidden = !isLocal(page);

  $('invite').onclick = () => $('invitation').showModal();
  for (const button of $('invitation').querySelectorAll('[data-copies]')) {
    button.onclick = async () => {
      const field = $(button.dataset.copies);
      field.select();
      // Only a secure page has the clipboard, and one on a local network is not.
      const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
      button.textContent = copied || document.execCommand('copy') ? 'Copied' : 'Selected';
      setTimeout(() => (button.textContent = 'Copy'), 1500);
    };
  }
}

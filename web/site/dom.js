// Small helpers for the page. All text goes in as text, and never as markup.

/** @type {(id: string) => HTMLElement} */
export const $ = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Shows a card in the middle of the view.
 * @param {string} headline
 * @param {string} [detail]
 * @param {Record<string, () => void>} [choices] A button for each, of which the first stands out.
 * @param {boolean} [failed]
 */
export function notify(headline, detail = '', choices = {}, failed = false) {
  $('headline').textContent = headline;
  $('detail').textContent = detail;
  $('choices').replaceChildren(
    ...Object.entries(choices).map(([label, onclick], i) => element('button', { onclick, className: i ? '' : 'primary' }, label)),
  );
  $('notice').classList.toggle('failed', failed);
  $('notice').hidden = false;
}

/** @type {(text: string) => string} Makes a sentence of an error's words. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');

/** @param {string} text To show for a few seconds, in a corner. */
export function announce(text) {
  const line = element('li', {}, text);
  $('news').append(line);
  if ($('news').children.length > 4) $('news').firstChild.remove();
  setTimeout(() => line.remove(), 5000);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// How the page speaks of those in a match.

/** @typedef {import('./match.js').MatchStatus} MatchStatus */

/** @type {(seats: MatchStatus['seats'], seat: number) => string} One without a name is called as in a look. */
export const nameOf = (seats, seat) => seats[seat]?.name.trim() || `P${seat + 1}`;

/** @type {(n: number, noun: string) => string[]} Such as ["2 bots"], or nothing for none. */
export const some = (n, noun) => (n ? [`${n} ${noun}${n === 1 ? '' : 's'}`] : []);

/**
 * @param {MatchStatus['seats']} seats
 * @returns {string[]} Such as ["3 players", "1 bot"].
 */
export function headCount(seats) {
  const playing = seats.filter((seat) => seat.playing);
  const bots = playing.filter((seat) => seat.bot).length;
  return [...some(playing.length - bots, 'player'), ...some(bots, 'bot')];
}

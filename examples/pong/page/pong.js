// A page with a renderer and controls of its own. From the root of the repository:
//
//   go run ./examples/pong/cmd/pong demo --page examples/pong/page

import { load } from './retick.js';

/** @type {(id: string) => Element} */
const part = (id) => document.getElementById(id);

async function play() {
  const engine = await load();
  const match = await engine.join({ room: new URLSearchParams(location.search).get('room') ?? 'pong', fill: true });

  onkeydown = ({ key }) => match.setInput({ Move: { ArrowUp: 1, ArrowDown: -1 }[key] ?? 0 });
  onkeyup = () => match.setInput({});

  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    const { Paddle, Ball, Score } = match.state();
    for (const { Seat, Y } of Object.values(Paddle)) part(`paddle${Seat}`).setAttribute('y', Y - 1);
    part('ball').setAttribute('transform', `translate(${Ball.Pos.X} ${Ball.Pos.Y})`);
    part('score').textContent = match.status().error || Score.join(' : ');
  });
}

play().catch((error) => (part('score').textContent = error.message));

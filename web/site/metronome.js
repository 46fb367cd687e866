// A worker that answers each number after that many milliseconds. A hidden tab gets no
// animation frames, and its own timers fire once a second. Those of a worker keep time.

onmessage = (/** @type {MessageEvent<number>} */ message) => setTimeout(() => postMessage(null), message.data);

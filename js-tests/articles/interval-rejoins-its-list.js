// An interval is a timeout that goes back to the tail of its list, behind the ones still waiting.
let rounds = 0;
const interval = setInterval(() => {
  console.log(`interval, round ${++rounds}`);
  if (rounds === 2) clearInterval(interval);
}, 20);
setTimeout(() => console.log('timeout of the same duration'), 20);

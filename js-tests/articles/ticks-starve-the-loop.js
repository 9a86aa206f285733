// The tick queue is drained to its end, so a tick that queues another keeps the loop from moving.
setImmediate(() => process.exit(1));
let count = 0;
(function again() {
  if (++count <= 3) console.log('tick', count);
  process.nextTick(again);
})();

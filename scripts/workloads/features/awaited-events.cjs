// Replies through events.once, then bursts through events.on.
const { EventEmitter, on, once } = require('node:events');

(async () => {
  const bus = new EventEmitter();
  let sum = 0;
  for (let i = 0; i < 5e4; i++) {
    process.nextTick(() => bus.emit('reply', i));
    sum += (await once(bus, 'reply'))[0];
  }
  let bursts = 4000;
  setImmediate(function burst() {
    for (let i = 0; i < 50; i++) bus.emit('item', i);
    if (--bursts > 0) setImmediate(burst);
    else bus.emit('end');
  });
  for await (const [item] of on(bus, 'item', { close: ['end'] })) sum += item;
  console.log(sum);
})();

// Short children, a large output, and messages to and from a fork.
const { execFile, execFileSync, fork } = require('child_process');
const { once } = require('events');

async function main() {
  for (let i = 0; i < 200; i++) execFileSync('true');
  for (let i = 0; i < 200; i++) await once(execFile('true'), 'close');
  await once(execFile('head', ['-c', '50000000', '/dev/zero'], { maxBuffer: Infinity, encoding: 'buffer' }), 'close');
  const child = fork(__filename);
  child.on('message', ({ count }) => (count < 20_000 ? child.send({ count }) : child.disconnect())).send({ count: 0 });
  await once(child, 'exit');
  console.log('done');
}

if (process.send) process.on('message', ({ count }) => process.send({ count: count + 1 }));
else main();

const { fork } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const net = require('net');
const { text } = require('stream/consumers');

if (process.send) {
  fs.writeSync(4, 'by fs');
  new net.Socket({ fd: 5 }).end('by net').unref();
  process.send('last words', () => setImmediate(process.exit));
} else {
  const child = fork(__filename, { stdio: [0, 1, 2, 'ipc', 'pipe', 'pipe'] });
  // If the child has gone by the time of the write, its message must still be read.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  child.send('too late', () => {});
  Promise.all([once(child, 'message'), text(child.stdio[4]), text(child.stdio[5])]).then(console.log);
}

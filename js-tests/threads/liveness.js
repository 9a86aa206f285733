// An unreferenced worker holds no loop, and dies with its parent.
const { Worker } = require('worker_threads');

const forever = new Worker('setInterval(() => {}, 1000)', { eval: true });
forever.on('exit', () => console.log('never'));
forever.unref();

const echo = new Worker(
  'const { parentPort } = require("worker_threads"); parentPort.once("message", (it) => parentPort.postMessage(it))',
  { eval: true },
);
echo.unref();
process.once('beforeExit', () => {
  console.log('nothing holds the loop');
  echo.once('message', console.log).postMessage('a listener does');
});

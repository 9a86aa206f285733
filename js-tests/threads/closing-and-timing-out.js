const { Worker } = require('worker_threads');

const [sender, receiver] = [0, 1].map(() => new BroadcastChannel('news'));
receiver.onmessage = ({ data }) => {
  console.log('heard', data);
  receiver.close();
  sender.close();
  setTimeout(wait, 1);
};
sender.postMessage('first');
sender.postMessage('second');

function wait() {
  Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30).value.then(console.log);
  setTimeout(console.log, 30, 'a timer of the same length');
  setTimeout(warn, 300);
}

function warn() {
  const worker = new Worker('process.emitWarning("careful")', { eval: true, stderr: true });
  worker.stderr.once('data', (chunk) => console.log(/Warning: careful/.test(chunk))).resume();
  worker.on('exit', () => {
    new Worker(new URL('data:text/javascript,module.exports = 1')).on('error', (error) => console.log(error.name));
  });
}

// What `new Worker` refuses at once.
const { Worker } = require('worker_threads');

for (const [filename, options] of [
  [1],
  ['worker.js'],
  ['file:///worker.js'],
  [new URL('http://example.com/worker.js')],
  [new URL('file:///worker.js'), { eval: true }],
  ['', { eval: true, argv: 'a' }],
  ['', { eval: true, env: 1 }],
  ['', { eval: true, name: 1 }],
  ['', { eval: true, execArgv: ['--no-such-flag'] }],
  ['', { eval: true, workerData: Symbol('s') }],
]) {
  try {
    new Worker(filename, options);
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

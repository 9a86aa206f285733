// No checkpoint follows a file callback that throws, nor precedes the immediates.
process.on('uncaughtException', () => console.log('caught'));
setTimeout(() => require('node:fs').stat('.', () => {
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
  throw new Error('from a file callback');
}), 20);

// What a throwing tick left behind runs at the end of the first poll, which may see the file first.
const log = [];
process.on('exit', () => console.log(log.join('\n')));
process.on('uncaughtException', () => {});
queueMicrotask(() => log.push('microtask'));
require('node:fs').stat(__filename, () => log.push('file'));
process.nextTick(() => {
  throw new Error('from a tick');
});

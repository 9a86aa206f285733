// Each throwing tick ends a checkpoint, so a row of them shows where the checkpoints are.
const log = [];
process.on('exit', () => console.log(log.join(' ')));
process.on('uncaughtException', () => {});
function probe(then) {
  for (let n = 0; n < 9; n++) process.nextTick(() => { log.push(n); throw new Error('tick'); });
  (function again(left) {
    setImmediate(() => (log.push('chain'), left > 0 ? again(left - 1) : then?.()));
  })(3);
  setImmediate(() => log.push('single'));
}
probe(() => setTimeout(() => probe(() => require('node:fs').stat('.', () => probe())), 20));

const { exec, execFile } = require('child_process');
const { promisify } = require('util');

const show = (promise) => promise.then(console.log, (error) => console.log(error.message, { ...error }));

(async () => {
  const running = promisify(exec)('cat; echo err >&2');
  running.child.stdin.end('in');
  await show(running);
  await show(promisify(exec)('echo out; echo why >&2; exit 2'));
  await show(promisify(execFile)('echo', ['bytes'], { encoding: 'buffer' }));
  await show(promisify(execFile)('yes', { maxBuffer: 5, killSignal: 'SIGKILL' }).catch((error) => [error.code, error.stdout]));
  await show(promisify(execFile)('sleep', ['100'], { timeout: 20, killSignal: 'SIGINT' }));
  const aborted = await promisify(execFile)('sleep', ['100'], { signal: AbortSignal.timeout(20) }).catch((error) => error);
  console.log(aborted.name, aborted.cause.name);
})();

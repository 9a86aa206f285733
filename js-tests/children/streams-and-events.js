const { spawn } = require('child_process');
const { once } = require('events');
const { text } = require('stream/consumers');

(async () => {
  const events = [];
  const child = spawn('sh', ['-c', 'tr a-z A-Z; echo third >&3; exit 4'], { stdio: ['pipe', 'pipe', 'ignore', 'pipe'] });
  for (const name of ['spawn', 'exit', 'close']) child.on(name, (...values) => events.push([name, ...values]));
  console.log(child.spawnfile, child.spawnargs.length, child.stderr, child.exitCode, child.stdin.readable);
  child.stdin.end('é'.repeat(300_000) + 'end');
  const [out, third] = await Promise.all([text(child.stdout), text(child.stdio[3]), once(child, 'close')]);
  console.log(out.length, out.slice(-4), third, events, child.kill(), child.killed);

  // Output that nobody reads does not keep a child from closing.
  console.log(await once(spawn('echo', ['unread']), 'close'));

  // One child's output is another's input, with no copy through the script.
  const first = spawn('sh', ['-c', 'read go; seq 50000']);
  const second = spawn('wc', ['-l'], { stdio: [first.stdout] });
  first.stdin.end('\n');
  console.log(Number(await text(second.stdout)));

  const sleeper = spawn('sleep', ['100']);
  console.log(process.getActiveResourcesInfo().includes('ProcessWrap'), sleeper.kill(0), sleeper.kill('sigkill'));
  console.log(await once(sleeper, 'exit'), sleeper.signalCode);

  const group = spawn('sh', ['-c', 'sleep 100 & echo started; wait'], { detached: true });
  await once(group.stdout, 'data');
  process.kill(-group.pid, 'SIGHUP');
  console.log(await once(group, 'close'));

  const many = Array.from({ length: 40 }, (_, code) => once(spawn('sh', ['-c', `exit ${code}`]), 'close'));
  console.log((await Promise.all(many)).every(([code], at) => code === at));

  const forgotten = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  forgotten.unref();
})();

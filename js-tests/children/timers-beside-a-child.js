// Every timer has its whole delay, and no more, however a child keeps the script waiting.
const { execFile, spawn } = require('child_process');
const { once } = require('events');

(async () => {
  const patient = setTimeout(() => console.log('never'), 3_600_000);
  await once(execFile('sleep', ['0.05'], { timeout: 3_600_000 }), 'close');
  clearTimeout(patient);

  for (const [file, ...args] of [['cat'], ['yes']]) {
    const child = spawn(file, args);
    child.stdout.resume();
    setTimeout(() => child.kill(), 30);
    console.log(file, await once(child, 'close'));
  }

  // A timer that starts again and again does not keep an older one from its turn.
  const child = spawn('cat');
  const idle = setTimeout(() => console.log('never'), 3_600_000);
  let isOver = false;
  child.stdout.on('data', () => idle.refresh() && (isOver ? child.stdin.end() : child.stdin.write('again')));
  child.stdin.write('first');
  setTimeout(() => (isOver = true), 30);
  console.log(await once(child, 'close'));
  clearTimeout(idle);
})();

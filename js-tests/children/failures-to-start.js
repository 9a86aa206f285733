const { execFile, spawn, spawnSync } = require('child_process');

for (const args of [
  [''], ['a\0'], ['true', ['a\0']], ['true', 'word'], ['true', { cwd: 1 }], ['true', { cwd: __filename }],
  ['true', { env: { a: '\0' } }], ['true', { stdio: 'loud' }], ['true', { stdio: [99] }],
  ['true', { stdio: ['ipc', 'ipc'] }], ['true', { timeout: -1 }], ['true', { killSignal: 'SIGNONE' }],
  ['true', { uid: 1.5 }], ['true', { shell: 1 }], ['true', ['x'.repeat(3e6)]],
]) {
  try {
    spawn(...args);
  } catch (error) {
    console.log(error.code, error.message);
  }
}

console.log(spawnSync(__dirname).error.code, spawnSync('true', { cwd: '/no/such/folder' }).error.code);
console.log(spawnSync('true', { env: { PATH: '/no/such/folder' } }).error.message);

const child = spawn('no-such-program', ['a']);
console.log(child.pid, typeof child.stdout);
child.on('spawn', () => console.log('never')).on('exit', () => console.log('never'));
child.on('error', (error) => console.log({ ...error }));
child.on('close', (...ending) => {
  console.log(ending);
  execFile('no-such-program', (error, ...output) => console.log(error.code, error.cmd, output));
});

const { execFileSync, execSync, spawnSync } = require('child_process');
const fs = require('fs');
const os = require('os');

const show = ({ pid, error, ...rest }) => console.log(error?.code, rest);

setTimeout(() => console.log('timers wait'));
show(spawnSync('sh', ['-c', 'cat; echo err >&2; exit 3'], { input: 'in', encoding: 'utf8' }));
console.log(execFileSync('cat', { input: Buffer.alloc(3e6), maxBuffer: Infinity }).length);
show(spawnSync('sleep', ['100'], { timeout: 20, killSignal: 'SIGKILL', stdio: 'ignore' }));
console.log(spawnSync('yes', { maxBuffer: 1000 }).error.code);

const start = Date.now();
try {
  execSync('exec sleep 100', { timeout: 30 });
} catch (error) {
  console.log(error.message, error.signal, Date.now() - start >= 29);
}
try {
  execSync('echo why >&2; exit 2', { stdio: 'pipe' });
} catch (error) {
  console.log(error.message, error.status);
}

// What was printed in a burst is out before a child writes to the same place.
for (let dot = 0; dot < 200; dot++) process.stdout.write('.');
execSync('echo child', { stdio: 'inherit' });

const folder = fs.mkdtempSync(`${os.tmpdir()}/children-`);
const descriptor = fs.openSync(`${folder}/log`, 'w');
execSync('echo out; echo err >&2', { stdio: ['ignore', descriptor, descriptor] });
console.log(fs.readFileSync(`${folder}/log`, 'utf8'));
fs.rmSync(folder, { recursive: true });

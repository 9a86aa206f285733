const { execFileSync, execSync, spawnSync } = require('child_process');

const words = ['$HOME', '*', 'a b', '; echo injected', '`id`', '"', '', '中文'];
const encoding = 'utf8';
console.log(execFileSync('printf', ['[%s]', ...words], { encoding }));
console.log(execSync('echo $WORD | tr a-z A-Z', { encoding, env: { ...process.env, WORD: 'shell' } }));
console.log(spawnSync('echo $0', { encoding, shell: 'sh' }).stdout);
console.log(spawnSync('sh', ['-c', 'echo $0; pwd'], { encoding, argv0: 'named', cwd: new URL('file:///') }).stdout);

Object.prototype.shell = true;
console.log(spawnSync('echo', ['$HOME'], { encoding }).stdout, execFileSync('echo', ['$HOME'], { encoding }));
delete Object.prototype.shell;

process.env.ADDED = 'later';
console.log(execSync('echo $ADDED', { encoding }));
console.log(execFileSync('/usr/bin/env', { encoding, env: { A: 1, B: null, C: undefined, D: 'x=y' } }));

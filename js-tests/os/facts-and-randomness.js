// The facts about the machine and the random values have Node's shapes.
const os = require('node:os');
const crypto = require('node:crypto');

console.log([os.EOL, os.constants.signals.SIGINT, os.constants.errno.ENOENT, os.platform() === process.platform]);
console.log(os.availableParallelism() >= 1, os.totalmem() >= os.freemem(), os.loadavg().length, Object.keys(os.cpus()[0].times));
Object.assign(process.env, { TMPDIR: '/somewhere/', HOME: '/home/someone' });
console.log(os.tmpdir(), os.homedir());
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(globalThis.crypto.randomUUID()));
console.log(crypto.randomBytes(16).equals(crypto.randomBytes(16)), new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2)).sort()));

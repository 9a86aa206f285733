process.on('warning', (warning) => console.log(warning.code));
const made = (filename) => require('node:vm').runInNewContext('new Buffer(1)', { Buffer }, { filename });

console.log(made('/a/node_modules/b.js'), Buffer.from('a').map((byte) => byte + 1), Buffer.prototype.slice.call(new Uint8Array(1)));
setTimeout(() => console.log(made('/a/b.js'), Buffer('a')));

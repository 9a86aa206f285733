// Escape sequences become keys, even when cut in two, and a lone ESC does after a wait.
const { emitKeypressEvents } = require('node:readline');
const { PassThrough } = require('node:stream');

const input = new PassThrough();
emitKeypressEvents(input, { escapeCodeTimeout: 5 });
input.on('keypress', (text, key) => console.log(JSON.stringify([text, key])));
for (const chunk of ['aZ.é', '\x03\x1bb', '\x1b[1;', '5C\x1bOP\x1b[3~\x1b[Z\x1b[200~', '\x1b']) input.write(chunk);

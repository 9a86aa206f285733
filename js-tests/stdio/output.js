// process.stdout takes text and bytes at once, and is a whole Writable when asked to be.
const { stdout } = process;
console.log(stdout.write('text\n'), stdout.write(Uint8Array.of(104, 105, 10)), stdout.isTTY, stdout.columns, stdout.fd);
stdout.write('with a callback\n', (error) => console.log('called back', error));
stdout.write('6865780a', 'hex');
try {
  stdout.write(1);
} catch (error) {
  console.log(error.code);
}

const { Readable, Writable } = require('node:stream');
console.log(stdout instanceof Writable, stdout.writable, 'cork' in stdout, require('node:tty').isatty(1));

const { write } = stdout;
stdout.write = (text) => write.call(stdout, `[${text.trim()}]\n`);
console.log('seen by the patch');
stdout.write = write;

Readable.from(['piped\n']).on('close', () => {
  stdout.cork();
  stdout.write('corked\n');
  const held = stdout.writableLength;
  stdout.uncork();
  console.log('held', held, 'ended', stdout.writableEnded);
}).pipe(stdout);

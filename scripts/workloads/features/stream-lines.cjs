// Bytes through a pipe, cut into lines by readline.
const { createInterface } = require('node:readline');
const { PassThrough, Readable } = require('node:stream');

const block = Buffer.from('a line of about the usual length, as in a log file\n'.repeat(1000));
let left = 1000;
let characters = 0;
const source = new Readable({ read() { this.push(left-- > 0 ? block : null); } });
createInterface({ input: source.pipe(new PassThrough()) })
  .on('line', (line) => (characters += line.length))
  .on('close', () => console.log(characters));

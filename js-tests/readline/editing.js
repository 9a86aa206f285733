// On a terminal, keys edit the line, walk the history and complete, with Node's escape sequences.
const readline = require('node:readline');
const { PassThrough, Writable } = require('node:stream');

process.env.TERM = 'xterm';
let shown = '';
const input = new PassThrough();
const output = new Writable({ write: (chunk, _, done) => ((shown += chunk), done()) });
output.columns = 16;
const completer = (line) => [['help', 'hello', 'exit'].filter((word) => word.startsWith(line)), line];
const reader = readline.createInterface({ input, output, terminal: true, completer });
reader.on('line', (line) => console.log('line', line)).on('close', () => console.log('close'));
reader.prompt();

const keys = ['one two', '\x1b[D', '😀', '\x7f', '\x17', '\x01', '\x1bf', '\x0b', '\x19', '\r', 'h', '\t', '\t', '\x15',
  '\x1b[A', '\x1b[B', '日', '本', '語', '日', '本', '語', '日', '\x1f', '\r', '\x04'];
for (const key of keys) {
  shown = '';
  input.emit('data', key);
  console.log(JSON.stringify([key, reader.line, reader.cursor, shown]));
}

// A Console of one's own has its own streams, counters, indentation and options.
const { Console } = require('node:console');
const { Writable } = require('node:stream');

const sink = (name) =>
  new Writable({
    write: (chunk, _, done) => done(console.log(name, JSON.stringify(String(chunk)))),
  });
const own = new Console({
  stdout: sink('out'),
  stderr: sink('err'),
  groupIndentation: 4,
  inspectOptions: { depth: 0 },
});
own.group('group');
own.log({ a: { b: 1 } });
own.error('failed');
own.count();
console.count();
new Console({ stdout: sink('colour'), colorMode: true }).warn(1);

class Loud extends Console {
  log(text) {
    super.log(`${text}!`);
  }
}
const { log, count } = new Loud(sink('loud'));
log('hello');
count();

const broken = () => new Writable({ write: (_chunk, _, done) => done(new Error('disk full')) });
new Console(broken()).log('its failure is ignored');
for (const options of [
  undefined,
  { stdout: sink(), colorMode: 1 },
  { stdout: sink(), groupIndentation: -1 },
]) {
  try {
    new Console(options);
  } catch (error) {
    console.log(error.code, error.message);
  }
}

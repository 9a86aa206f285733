// A pipeline that succeeds destroys the streams that its functions did not read to the end.
const { PassThrough, Readable, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');

const watch = (name, stream) =>
  stream
    .on('error', (error) => console.log(name, error.code ?? error.message))
    .on('close', () => console.log(name, 'closed'));
const endless = () => watch('source', new Readable({ read() {} }));
const sink = () => watch('sink', new Writable({ write: (_chunk, _encoding, done) => done() }));

(async () => {
  console.log('gave', await pipeline(endless(), async () => 1));

  async function* ignore() {
    yield 'other';
  }
  await pipeline(Readable.from(['a']), watch('middle', new PassThrough()), ignore, sink());

  // The cause of a failure is worth more than the early close that came before it.
  async function* failLater() {
    yield await new Promise((_, reject) => setImmediate(reject, new Error('cause')));
  }
  const closing = sink();
  const failing = pipeline(endless(), failLater, closing);
  closing.destroy();
  await failing.catch((error) => console.log('failed with', error.message));

  // A search that is answered by the last chunk lets its source end.
  const short = watch('short', new Readable({ objectMode: true, read() {} }));
  short.on('end', () => console.log('short ended')).push(7);
  console.log('found', await short.find(() => true));
  short.push(null);
})();

const { PassThrough, Stream, Writable, promises } = require('stream');

const sink = () => new Writable({ objectMode: true, write: (chunk, _, done) => done(console.log(chunk)) });
const tell = (...stages) => promises.pipeline(...stages).then(console.log, (error) => console.log(error.message));

(async () => {
  await tell({ [Symbol.iterator]() { throw new Error('no iterator'); } }, sink());
  await tell([1, Promise.resolve(2)], sink());
  await tell(function* () { try { yield 1; yield 2; } finally { console.log('wound up'); } },
    new Writable({ objectMode: true, write: (chunk, _, done) => done(new Error('refused')) }));
  await tell(['a'], new PassThrough(), async (source) => `${await source.toArray()}!`);

  const bare = new Stream();
  setImmediate(() => ['data', 'end', 'close'].forEach((event) => bare.emit(event, 'from a bare emitter')));
  await tell(bare, sink());
})();

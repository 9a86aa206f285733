// Web streams with Node's streams, and the transforms that come built in.
const stream = require('stream');
const { buffer, text } = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const zlib = require('zlib');
const { Duplex, PassThrough, Readable, Writable } = stream;

const of = (...chunks) => ReadableStream.from(chunks);
const all = Array.fromAsync.bind(Array);
const upper = () => new TransformStream({ transform: (chunk, out) => out.enqueue(`${chunk}`.toUpperCase()) });
const broken = () => new ReadableStream({ pull() { throw new Error('broken'); } });
const recorder = (log) => new WritableStream({ write: (chunk) => void log.push(chunk), close: () => void log.push('close'), abort: (error) => void log.push(`abort ${error.message}`) });
const pause = () => new Promise(setImmediate);

const cases = {
  'Readable.toWeb copies bytes': () => all(Readable.toWeb(Readable.from([Buffer.from('a')], { objectMode: false }))),
  'Readable.toWeb keeps objects': () => all(Readable.toWeb(Readable.from([{}, 1]))),
  'Readable.toWeb of a stream destroyed': () => { const it = new PassThrough(); setImmediate(() => it.destroy()); return all(Readable.toWeb(it)); },
  async 'Readable.toWeb holds back'() { let made = 0; Readable.toWeb(new Readable({ objectMode: true, highWaterMark: 2, read() { this.push(made++); } })); await pause(); return made; },
  async 'Readable.toWeb cancelled'() { const it = new PassThrough(); await Readable.toWeb(it).cancel(new Error('why')); return it.errored.message; },
  'Readable.fromWeb': () => Readable.fromWeb(of('a', Uint8Array.of(98)), { encoding: 'utf8' }).toArray().then((parts) => parts.join('')),
  'Readable.fromWeb fails': () => Readable.fromWeb(broken()).toArray(),
  'Readable.fromWeb destroyed': () => new Promise((cancel) => Readable.fromWeb(new ReadableStream({ cancel })).on('error', () => {}).destroy('why')),
  async 'Writable.toWeb'() { const it = new PassThrough({ highWaterMark: 1 }); const [got] = await Promise.all([text(it), of('ab', Uint8Array.of(99)).pipeTo(Writable.toWeb(it))]); return got; },
  'Writable.toWeb fails': () => of('a', 'b').pipeTo(Writable.toWeb(new Writable({ write: (chunk, encoding, done) => done(new Error('full')) }))),
  async 'Writable.fromWeb'() { const log = []; await finished(Writable.fromWeb(recorder(log)).end('a')); return log; },
  async 'Writable.fromWeb destroyed'() { const log = []; await finished(Writable.fromWeb(recorder(log)).destroy(new Error('why'))).catch(() => {}); return log; },
  'Duplex.toWeb': () => text(of('a', 'b').pipeThrough(Duplex.toWeb(new PassThrough()))),
  'Duplex.fromWeb': () => text(Duplex.fromWeb(upper()).end('a')),
  'Duplex.from': () => Promise.all([text(Duplex.from(of('a'))), text(Duplex.from(upper()).end('b')), Duplex.from(new Blob(['c'])).toArray()]),
  async pipeline() { const log = []; await pipeline(of('a', 'b'), upper(), async function* (chunks) { for await (const it of chunks) yield { it }; }, recorder(log)); return log; },
  async 'pipeline fails'() { const log = []; await pipeline(broken(), recorder(log)).catch((error) => log.push(error.message)); return log; },
  'pipeline to a sink that fails': () => pipeline(Readable.from('a'), new WritableStream({ write() { throw new Error('full'); } })),
  'pipeline gives its last stage': () => stream.pipeline(of(), new WritableStream(), () => {}) instanceof WritableStream,
  compose: () => stream.compose(upper(), upper()).end('a').toArray(),
  async finished() { const it = of('a'); all(it); await finished(it); return [stream.isReadable(it), stream.isDisturbed(it), stream.isErrored(it)]; },
  addAbortSignal: () => finished(stream.addAbortSignal(AbortSignal.abort(), new WritableStream())),
  async readableWebStream() { await using file = await require('fs/promises').open(__filename); return (await text(file.readableWebStream())).slice(0, 14); },
  'text in and out': () => all(of('a\ud83d', '\ude00', '\ud83d').pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream())),
  'a character in pieces': () => all(of(Uint8Array.of(0xc3), Uint8Array.of(0xa9, 0xc3)).pipeThrough(new TextDecoderStream())),
  compression: () => Promise.all(['gzip', 'deflate', 'deflate-raw', 'brotli'].map(async (format) =>
    (await text(new Blob(['ab'.repeat(1e5)]).stream().pipeThrough(new CompressionStream(format)).pipeThrough(new DecompressionStream(format)))).length)),
  'gzip for zlib': async () => `${zlib.gunzipSync(await buffer(of('a').pipeThrough(new CompressionStream('gzip'))))}`,
  'gzip cut short': () => all(of(zlib.gzipSync('a').subarray(0, 12)).pipeThrough(new DecompressionStream('gzip'))).catch((error) => error.name),
  async 'closing on data that is cut short'() {
    const writer = new DecompressionStream('gzip').writable.getWriter();
    await writer.write(zlib.gzipSync('a').subarray(0, 12));
    return writer.close().catch((error) => error.name);
  },
  async 'closing before anything is read'() {
    const { readable, writable } = new CompressionStream('gzip');
    const writer = writable.getWriter();
    await writer.write(Buffer.from('a'));
    await writer.close();
    return `${zlib.gunzipSync(await buffer(readable))}`;
  },
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    try {
      console.log(`${name}:`, await run());
    } catch (error) {
      console.log(`${name}:`, error.name, error.code, error.message);
    }
  }
})();

'use strict';
// `fromWeb`: one of Node's streams in front of a web stream, or of a pair.

const process = require('process');
const { invalidArgType } = require('internal/errors');
const errors = require('internal/stream/errors');
const { checkObject, checkType } = require('internal/validate');
const { Outcome, after, ignore } = require('internal/web_streams/promises');
const { sinks, sources } = require('internal/web_streams/works');

/** @typedef {InstanceType<typeof import('internal/web_streams/source').Source>} Source */
/** @typedef {InstanceType<typeof import('internal/web_streams/sink').Sink>} Sink */
/** @typedef {(error?: any) => void} Callback */

/**
 * What a callback throws is then an uncaught exception, as with any other stream.
 * @type {(promise: unknown, done: Callback) => void}
 */
function report(promise, done) {
  after(promise, () => process.nextTick(done), (error) => process.nextTick(done, error || errors.prematureClose()));
}

/**
 * @param {any} Kind
 * @param {{ source?: Source, sink?: Sink }} works
 * @param {object} options
 */
function streamOver(Kind, { source, sink }, options) {
  const [reader, writer] = [source?.acquire(), sink?.acquire()];
  /** @type {import('internal/web_streams/source').Read} */
  const read = {
    chunk: (chunk) => after(undefined, () => stream.push(chunk)).catch((error) => stream.destroy(error)),
    end: () => after(undefined, () => stream.push(null)),
    fail: ignore,
  };
  const stream = new Kind({
    ...options,
    read: () => source?.read(read),
    /** @type {(chunk: unknown, encoding: string, done: Callback) => void} */
    write(chunk, _encoding, done) {
      const written = new Outcome();
      sink?.write(chunk, written);
      report(written.promise, done);
    },
    /** @param {Callback} done */
    final: (done) => report(sink?.isOpen ? sink.close() : writer?.closed.promise, done),
    /** @type {(error: unknown, done: Callback) => void} */
    destroy(error, done) {
      const endings = [source?.cancel(error), sink?.isOpen && (error ? sink.abort(error) : sink.close())];
      report(Promise.allSettled(endings), () => done(error));
    },
  });
  /** @param {unknown} error */
  const fail = (error) => stream.destroy(error || errors.prematureClose());
  if (reader) after(reader.promise, undefined, fail);
  if (writer) after(writer.closed.promise, () => stream.writableEnded || fail(null), fail);
  return stream;
}

/** @type {(stream: unknown, name: string) => Source} */
const sourceOf = (stream, name) => require('internal/web_streams/readable').expectReadable(stream, name);
/** @type {(stream: unknown, name: string) => Sink} */
const sinkOf = (stream, name) => require('internal/web_streams/writable').expectWritable(stream, name);

/** @type {(options: any) => object} */
function settingsOf(options = {}) {
  checkObject(options, 'options');
  const { allowHalfOpen = false, decodeStrings = true, encoding, highWaterMark, objectMode = false, signal } = options;
  checkType(objectMode, 'options.objectMode', 'boolean');
  checkType(decodeStrings, 'options.decodeStrings', 'boolean');
  return { allowHalfOpen, decodeStrings, encoding, highWaterMark, objectMode, signal };
}

/** @type {Record<string, (stream: any, options?: any) => any>} */
const fromWeb = {
  Readable: (stream, options) =>
    streamOver(require('internal/stream/readable'), { source: sourceOf(stream, 'readableStream') }, settingsOf(options)),
  Writable: (stream, options) =>
    streamOver(require('internal/stream/writable'), { sink: sinkOf(stream, 'writableStream') }, settingsOf(options)),
  Duplex(pair, options) {
    if (Object(pair) !== pair) throw invalidArgType('pair', 'of type object', pair);
    const works = { source: sourceOf(pair.readable, 'pair.readable'), sink: sinkOf(pair.writable, 'pair.writable') };
    return streamOver(require('internal/stream/duplex'), works, settingsOf(options));
  },
};

/**
 * Any web stream or pair as a duplex stream with the sides that it has, for `pipeline` and its kin.
 * @type {(stream: any, options?: object) => any}
 */
function stageOf(stream, options) {
  const source = sources.find(stream) ?? sources.find(stream.readable);
  const sink = sinks.find(stream) ?? sinks.find(stream.writable);
  const sides = { readable: Boolean(source), writable: Boolean(sink) };
  return streamOver(require('internal/stream/duplex'), { source, sink }, { ...options, ...sides });
}

module.exports = { ...fromWeb, stageOf };

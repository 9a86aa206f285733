'use strict';
// `toWeb`: a web stream in front of one of Node's.

const { abortError, invalidArgType, invalidArgValue } = require('internal/errors');
const { destroyStream } = require('internal/stream/abort');
const finished = require('internal/stream/finished');
const { checkObject } = require('internal/validate');
const { strategyOf } = require('internal/web_streams/checks');
const { readableOver } = require('internal/web_streams/readable');
const { Source } = require('internal/web_streams/source');

/** @type {(error: any) => unknown} */
const reasonOf = (error) => (error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? abortError(error) : error);

/** @type {(chunk: any) => number} */
const lengthOf = (chunk) => chunk.byteLength ?? chunk.length;

/** @type {(stream: any, options: any) => any} */
function sourceFor({ readableHighWaterMark: highWaterMark, readableObjectMode }, { strategy, type }) {
  if (type !== undefined && type !== 'bytes') throw invalidArgValue('options.type', type, "must be one of: 'bytes', undefined");
  if (type) return new (require('internal/web_streams/bytes').ByteSource)(highWaterMark);
  if (strategy) return new Source(strategyOf(strategy, 'strategy', 1));
  return new Source({ highWaterMark, size: readableObjectMode ? undefined : lengthOf });
}

/** @type {(stream: any, options?: any) => any} */
function readableToWeb(stream, options = {}) {
  if (!stream?._readableState) throw invalidArgType('streamReadable', 'an instance of stream.Readable', stream);
  checkObject(options, 'options');
  const source = sourceFor(stream, options);
  const copies = source.givesBytes || !stream.readableObjectMode;
  stream.pause();
  finished(stream, { writable: false }, (/** @type {any} */ error) => {
    if (error) source.fail(reasonOf(error));
    else if (source.givesBytes) source.finish();
    else source.end();
  });
  stream.on('data', (/** @type {unknown} */ chunk) => {
    source.push(copies && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
    if (source.desiredSize <= 0) stream.pause();
  });
  source.open({ pull: () => void stream.resume(), cancel: (/** @type {unknown} */ reason) => destroyStream(stream, reason) });
  return readableOver(source);
}

/** @type {(stream: any) => any} */
function writableToWeb(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw invalidArgType('streamWritable', 'an instance of stream.Writable', stream);
  }
  const { Sink } = require('internal/web_streams/sink');
  const { writableHighWaterMark: highWaterMark = 1, writableObjectMode } = stream;
  const sink = new Sink({ highWaterMark, size: writableObjectMode ? undefined : (chunk) => lengthOf(chunk ?? '') ?? 1 });
  /** @type {PromiseWithResolvers<void> | undefined} For a 'drain', or for the finish. */
  let waiting;
  const wait = () => (waiting = Promise.withResolvers()).promise;
  stream.on('drain', () => stream.writableEnded || waiting?.resolve());
  finished(stream, { readable: false }, (/** @type {any} */ error) => {
    if (!error && sink.closing) return waiting?.resolve();
    const reason = error ? reasonOf(error) : abortError();
    waiting?.reject(reason);
    sink.fail(reason);
  });
  sink.open({
    write(chunk) {
      const hasRoom = stream.write(chunk instanceof ArrayBuffer && !writableObjectMode ? new Uint8Array(chunk) : chunk);
      return hasRoom || stream.writableNeedDrain === false ? undefined : wait();
    },
    close() {
      if (stream.writableEnded) return undefined;
      stream.end();
      return wait();
    },
    abort: (reason) => destroyStream(stream, reason),
  });
  return require('internal/web_streams/writable').writableOver(sink);
}

/** @type {(stream: any, options?: any) => { readable: any, writable: any }} */
function duplexToWeb(stream, options = {}) {
  if (!stream?._readableState || !stream._writableState) throw invalidArgType('duplex', 'an instance of stream.Duplex', stream);
  checkObject(options, 'options');
  const writable = writableToWeb(stream);
  return { writable, readable: readableToWeb(stream, { type: options.readableType ?? options.type }) };
}

module.exports = { Duplex: duplexToWeb, Readable: readableToWeb, Writable: writableToWeb };

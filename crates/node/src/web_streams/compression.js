'use strict';
// CompressionStream and DecompressionStream, on zlib's codecs.

const { Buffer } = require('buffer');
const { coded, invalidArgType } = require('internal/errors');
const { defineInspection, defineInterface, pick, privateSlot } = require('internal/web');
const { after } = require('internal/web_streams/promises');
const { readableOver } = require('internal/web_streams/readable');
const { Sink } = require('internal/web_streams/sink');
const { Source } = require('internal/web_streams/source');
const { writableOver } = require('internal/web_streams/writable');

/** @type {(chunk: any) => Uint8Array} */
function bytesOf(chunk) {
  if (chunk === null) throw coded(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  if (typeof chunk === 'string') return Buffer.from(chunk);
  if (chunk instanceof ArrayBuffer) return new Uint8Array(chunk);
  if (ArrayBuffer.isView(chunk) && chunk.buffer instanceof ArrayBuffer) {
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  }
  throw invalidArgType('chunk', 'of type string or an instance of Buffer, TypedArray, or DataView', chunk);
}

/** @param {any} codec */
function pairOver(codec) {
  const source = new Source({ highWaterMark: codec.readableHighWaterMark, size: (chunk) => chunk.length });
  const sink = new Sink({ highWaterMark: 1 });
  /** @type {((error: unknown) => void) | undefined} */
  let failWrite;
  /** @param {unknown} error */
  const fail = (error) => {
    codec.destroy();
    source.fail(error);
    sink.fail(error);
    failWrite?.(error);
  };
  /** @type {(act: (done: (error?: unknown) => void) => void) => Promise<void>} */
  const run = (act) =>
    new Promise((resolve, reject) => {
      failWrite = reject;
      act((error) => error || resolve());
    });
  codec.on('data', (/** @type {Uint8Array} */ chunk) => {
    source.push(new Uint8Array(chunk));
    if (!source.isHungry && !codec.writableEnded) codec.pause();
  });
  codec.on('end', () => source.end());
  // On the web, bad data is a TypeError.
  codec.on('error', (/** @type {any} */ cause) =>
    fail(cause instanceof TypeError ? cause : Object.assign(new TypeError(cause.message, { cause }), { code: cause.code })),
  );
  after(sink.ending.promise, undefined, fail);
  source.open({ pull: () => void codec.resume(), cancel: fail });
  sink.open({
    write: (chunk) => run((done) => codec.write(bytesOf(chunk), done)),
    // Data that is cut short shows only in the codec's last output.
    close: () => run((done) => (codec.readableEnded ? done() : codec.end().once('end', done).resume())),
  });
  return { readable: readableOver(source), writable: writableOver(sink) };
}

/** @type {(name: string, codecs: Record<string, string>, options?: object) => Function} */
function codecClass(name, codecs, options) {
  const pairs = privateSlot(name);
  const Codec = class {
    /** @param {unknown} format */
    constructor(format) {
      const key = `${format}`;
      if (!Object.hasOwn(codecs, key)) {
        const problem = `1st argument '${key}' is not a valid enum value of type CompressionFormat.`;
        throw coded(TypeError, 'ERR_INVALID_ARG_VALUE', `Failed to construct '${name}': ${problem}`);
      }
      pairs.set(this, pairOver(new (Reflect.get(require('zlib'), codecs[key]))(options)));
    }

    get readable() {
      return pairs.of(this).readable;
    }

    get writable() {
      return pairs.of(this).writable;
    }
  };
  Object.defineProperty(Codec, 'name', { value: name });
  defineInterface(Codec);
  defineInspection(Codec, pick(['readable', 'writable']));
  return Codec;
}

module.exports = {
  CompressionStream: codecClass('CompressionStream', {
    brotli: 'BrotliCompress',
    deflate: 'Deflate',
    'deflate-raw': 'DeflateRaw',
    gzip: 'Gzip',
  }),
  DecompressionStream: codecClass(
    'DecompressionStream',
    { brotli: 'BrotliDecompress', deflate: 'Inflate', 'deflate-raw': 'InflateRaw', gzip: 'Gunzip' },
    { rejectGarbageAfterEnd: true },
  ),
};

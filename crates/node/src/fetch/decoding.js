'use strict';
// Undoing a response's `Content-Encoding`.

const zlib = require('zlib');
const { PassThrough } = require('internal/stream/transform');

/** Each is a chance to multiply the size. */
const MOST_CODINGS = 5;

// As in browsers, data that lacks its ending is no error.
const FLATE = { flush: zlib.constants.Z_SYNC_FLUSH, finishFlush: zlib.constants.Z_SYNC_FLUSH };
const BROTLI = { flush: zlib.constants.BROTLI_OPERATION_FLUSH, finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH };

/** @type {Record<string, (first: Uint8Array) => any>} */
const DECODERS = {
  br: () => zlib.createBrotliDecompress(BROTLI),
  // Some servers leave out the header, whose first byte names method 8.
  deflate: ([first]) => ((first & 0x0f) === 8 ? zlib.createInflate(FLATE) : zlib.createInflateRaw(FLATE)),
  gzip: () => zlib.createGunzip(FLATE),
  'x-gzip': () => zlib.createGunzip(FLATE),
};

/** @type {(input: any, coding: string) => any} */
function decode(input, coding) {
  const output = /** @type {any} */ (PassThrough)();
  /** @param {unknown} error */
  const fail = (error) => output.destroy(error);
  const endEmpty = () => output.end();
  input.on('error', fail).once('end', endEmpty);
  input.once('data', (/** @type {Uint8Array} */ first) => {
    const decoder = DECODERS[coding](first).on('error', fail);
    output.on('close', () => decoder.destroy());
    // What follows the compressed data must not hold up the connection.
    decoder.on('end', () => input.unpipe(decoder).resume()).write(first);
    input.off('end', endEmpty).pipe(decoder).pipe(output);
  });
  return output;
}

/**
 * The decoded content, or the message itself if a coding is unknown.
 * @type {(message: any, header: string) => any}
 */
module.exports = function decoded(message, header) {
  const codings = header.toLowerCase().split(',').map((coding) => coding.trim());
  if (codings.length > MOST_CODINGS) {
    throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${MOST_CODINGS}`);
  }
  return codings.every((coding) => Object.hasOwn(DECODERS, coding)) ? codings.reduceRight(decode, message) : message;
};

'use strict';
// Each format's options, checked.

const { kMaxLength } = require('buffer');
const { isAnyArrayBuffer } = require('util/types');
const { coded, invalidArgType, outOfRange, unsupported } = require('internal/errors');
const { checkType } = require('internal/validate');
const { constants } = require('internal/zlib/constants');
const native = require('internal/zlib/native');

/**
 * The kinds of flush that a format has.
 * @typedef {{ none: number, sync: number, full: number, finish: number, last: number }} Flushes
 */
/**
 * @typedef {object} Plan
 * @property {() => native.Handle} open
 * @property {Flushes} flushes
 * @property {number} flush The kind that follows each write.
 * @property {number} finishFlush The kind that follows the last.
 * @property {number} chunkSize
 * @property {number} maxOutputLength
 * @property {boolean} rejectsGarbage
 */

const FLATE = { none: 0, sync: 2, full: 3, finish: 4, last: 5 };
const BROTLI = { none: 0, sync: 1, full: 1, finish: 2, last: 3 };
const LARGEST_CHUNK = 2 ** 24;

/** @type {(value: any, name: string, least: number, most: number, usual: number) => number} */
function ranged(value, name, least, most, usual) {
  if (value === undefined || Number.isNaN(value)) return usual;
  checkType(value, name, 'number');
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value >= least && value <= most) return Math.trunc(value);
  throw outOfRange(name, `>= ${least}${most === Infinity ? '' : ` and <= ${most}`}`, value);
}

/** @type {(value: unknown) => boolean} */
const isBytes = (value) => ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

/** @type {(options: any, flushes: Flushes, open: Plan['open']) => Plan} */
function planOf(options, flushes, open) {
  const { rejectGarbageAfterEnd: rejectsGarbage = false } = options;
  checkType(rejectsGarbage, 'options.rejectGarbageAfterEnd', 'boolean');
  return {
    open,
    flushes,
    flush: ranged(options.flush, 'options.flush', 0, flushes.last, flushes.none),
    finishFlush: ranged(options.finishFlush, 'options.finishFlush', 0, flushes.last, flushes.finish),
    chunkSize: Math.min(ranged(options.chunkSize, 'options.chunkSize', 64, Infinity, 16384), LARGEST_CHUNK),
    maxOutputLength: ranged(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength),
    rejectsGarbage,
  };
}

/** @type {(compresses: boolean, wrapping: native.Wrapping) => (options: any) => Plan} */
const flate = (compresses, wrapping) => (options) => {
  const { dictionary, windowBits } = options;
  // Zero asks for the window that the header names, which the largest covers.
  const bits = !compresses && (windowBits === 0 || windowBits === null) ? undefined : windowBits;
  const settings = {
    windowBits: ranged(bits, 'options.windowBits', compresses && wrapping === 'gzip' ? 9 : 8, 15, 15),
    level: ranged(options.level, 'options.level', -1, 9, -1),
    memLevel: ranged(options.memLevel, 'options.memLevel', 1, 9, 8),
    strategy: ranged(options.strategy, 'options.strategy', 0, 4, 0),
    dictionary,
    oneMember: options.rejectGarbageAfterEnd === true,
  };
  if (dictionary !== undefined && !isBytes(dictionary)) {
    const expected = 'an instance of Buffer, TypedArray, DataView, or ArrayBuffer';
    throw invalidArgType('options.dictionary', expected, dictionary);
  }
  return planOf(options, FLATE, () => native.openFlate(compresses, wrapping, settings));
};

/** @type {(compresses: boolean) => (options: any) => Plan} */
const brotli = (compresses) => (options) => {
  if (options.dictionary !== undefined) throw unsupported('the dictionary option of Brotli');
  /** @type {number[]} */
  const parameters = [];
  for (const [name, value] of Object.entries(options.params ?? {})) {
    const key = Number(name);
    if (!Number.isInteger(key) || key < 0 || key > constants.BROTLI_PARAM_NDIRECT || key in parameters) {
      throw coded(RangeError, 'ERR_BROTLI_INVALID_PARAM', `${name} is not a valid Brotli parameter`);
    }
    if (typeof value !== 'boolean') checkType(value, 'options.params[key]', 'number');
    if (key >= constants.BROTLI_PARAM_NPOSTFIX && value) throw unsupported('BROTLI_PARAM_NPOSTFIX and _NDIRECT');
    parameters[key] = Number(value);
  }
  return planOf(options, BROTLI, () => native.openBrotli(compresses, parameters));
};

/** By the name of each one's class. */
const FORMATS = {
  Deflate: flate(true, 'zlib'),
  Inflate: flate(false, 'zlib'),
  Gzip: flate(true, 'gzip'),
  Gunzip: flate(false, 'gzip'),
  DeflateRaw: flate(true, 'raw'),
  InflateRaw: flate(false, 'raw'),
  Unzip: flate(false, 'either'),
  BrotliCompress: brotli(true),
  BrotliDecompress: brotli(false),
};

module.exports = { FORMATS, isBytes, ranged };

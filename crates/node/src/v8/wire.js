'use strict';
// V8's wire format for values. In a message between processes, Node marks which host objects are views.

const { Buffer } = require('buffer');
const types = require('util/types');

const VERSION = 15;
/** Views go by their place here, in the room that the format leaves for its host. */
const VIEWS = /** @type {any[]} */ ([
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array,
  Float64Array, DataView, Buffer, BigInt64Array, BigUint64Array, Float16Array,
]);
const ERRORS = { E: EvalError, R: RangeError, F: ReferenceError, S: SyntaxError, T: TypeError, U: URIError };
/** A flag for each bit, from the lowest. */
const REGEXP_FLAGS = 'gimyusldv';
const UNCLONEABLE = [
  types.isProxy, types.isPromise, types.isWeakMap, types.isWeakSet, types.isSymbolObject, types.isGeneratorObject,
  types.isSharedArrayBuffer, types.isMapIterator, types.isSetIterator,
];
const WIDE = /[\u0100-\uffff]/;

/** @param {unknown} value */
const uncloneable = (value) =>
  new Error(`${typeof value === 'object' ? `#<${value?.constructor?.name}>` : String(value)} could not be cloned.`);

class Writer {
  bytes = Buffer.allocUnsafe(256);
  at = 0;
  /** @type {Map<object, number>} */
  numbers = new Map();

  constructor({ isMessage = false } = {}) {
    this.viewMark = isMessage ? [0] : [];
  }

  header() {
    this.tag('\xff', VERSION);
  }

  /**
   * Makes room for so many bytes, and gives where they start.
   * @param {number} size
   */
  claim(size) {
    if (this.at + size > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * this.at + size);
    return (this.at += size) - size;
  }

  /**
   * A character, and then numbers of seven bits to the byte.
   * @type {(tag: string, ...numbers: number[]) => void}
   */
  tag(tag, ...numbers) {
    if (tag) this.byte(tag.charCodeAt(0));
    for (let number of numbers) {
      for (; number > 127; number = Math.floor(number / 128)) this.byte(number % 128 + 128);
      this.byte(number);
    }
  }

  /** @param {number} byte */
  byte(byte) {
    const at = this.claim(1);
    this.bytes[at] = byte;
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    const at = this.claim(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** @type {(tag: string, number: number) => void} */
  double(tag, number) {
    this.tag(tag);
    const at = this.claim(8);
    this.bytes.writeDoubleLE(number, at);
  }

  /** @type {(tag: string, value: bigint) => void} */
  bigint(tag, value) {
    const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(16);
    const bytes = Buffer.from(digits.padStart(Math.ceil(digits.length / 16) * 16, '0'), 'hex').reverse();
    this.tag(tag, 2 * bytes.length + Number(value < 0n));
    this.raw(bytes);
  }

  /** @param {string} text */
  string(text) {
    const isWide = WIDE.test(text);
    const size = text.length * (isWide ? 2 : 1);
    this.tag(isWide ? 'c' : '"', size);
    const at = this.claim(size);
    this.bytes.write(text, at, isWide ? 'utf16le' : 'latin1');
  }

  /** @type {(value: any) => void} */
  value(value) {
    if (typeof value === 'string') return this.string(value);
    if (typeof value === 'number') {
      return Object.is(value, value | 0) ? this.tag('I', ((value << 1) ^ (value >> 31)) >>> 0) : this.double('N', value);
    }
    if (typeof value === 'boolean') return this.tag(value ? 'T' : 'F');
    if (value == null) return this.tag(value === null ? '0' : '_');
    if (typeof value === 'bigint') return this.bigint('Z', value);
    if (typeof value !== 'object') throw uncloneable(value);
    const number = this.numbers.get(value);
    if (number !== undefined) return this.tag('^', number);
    this.numbers.set(value, this.numbers.size);
    if (types.isProxy(value)) throw uncloneable({});
    if (Array.isArray(value)) this.array(value);
    else if (Object.getPrototypeOf(value) === Object.prototype || !this.special(value)) this.record(value);
  }

  /** @type {(object: any, keys: string[]) => number} */
  properties(object, keys) {
    for (const key of keys) {
      this.string(key);
      this.value(object[key]);
    }
    return keys.length;
  }

  /** @param {object} object */
  record(object) {
    this.tag('o');
    this.tag('{', this.properties(object, Object.keys(object)));
  }

  /** @param {unknown[]} array */
  array(array) {
    const [keys, { length }] = [Object.keys(array), array];
    const isDense = length === 0 || keys[length - 1] === String(length - 1);
    this.tag(isDense ? 'A' : 'a', length);
    for (let at = 0; isDense && at < length; at++) this.value(array[at]);
    this.tag(isDense ? '$' : '@', this.properties(array, keys.slice(isDense ? length : 0)), length);
  }

  /** @type {(start: string, items: unknown[], end: string) => void} */
  list(start, items, end) {
    this.tag(start);
    for (const item of items) this.value(item);
    this.tag(end, items.length);
  }

  /** @type {(tag: string, value: unknown) => void} */
  tagged(tag, value) {
    this.tag(tag);
    this.value(value);
  }

  /** @param {any} error */
  error(error) {
    this.tag('r');
    this.tag(Object.entries(ERRORS).find(([, type]) => type.name === error.name)?.[0] ?? '');
    if (Object.hasOwn(error, 'message')) this.tagged('m', String(error.message));
    if (typeof error.stack === 'string') this.tagged('s', error.stack);
    if (Object.hasOwn(error, 'cause')) this.tagged('c', error.cause);
    this.tag('.');
  }

  /**
   * Gives false, having written nothing, for an object that is only its properties.
   * @param {any} object
   */
  special(object) {
    if (ArrayBuffer.isView(object)) {
      this.tag('\\', ...this.viewMark, VIEWS.findLastIndex((type) => object instanceof type), object.byteLength);
      this.raw(new Uint8Array(object.buffer, object.byteOffset, object.byteLength));
    } else if (types.isArrayBuffer(object)) {
      this.tag('B', object.byteLength);
      this.raw(new Uint8Array(object));
    } else if (types.isRegExp(object)) {
      this.tagged('R', object.source);
      this.tag('', [...object.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
    } else if (types.isDate(object)) this.double('D', object.getTime());
    else if (types.isMap(object)) this.list(';', [...object].flat(), ':');
    else if (types.isSet(object)) this.list("'", [...object], ',');
    else if (types.isNativeError(object)) this.error(object);
    else if (types.isNumberObject(object)) this.double('n', object.valueOf());
    else if (types.isStringObject(object)) this.tagged('s', object.valueOf());
    else if (types.isBooleanObject(object)) this.tag(object.valueOf() ? 'y' : 'x');
    else if (types.isBigIntObject(object)) this.bigint('z', object.valueOf());
    else if (UNCLONEABLE.some((is) => is(object))) throw uncloneable(object);
    else return false;
    return true;
  }
}

/** @type {(object: any, key: any, value: unknown, enumerable?: boolean) => void} */
function define(object, key, value, enumerable = true) {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

const damaged = () => new Error('Unable to deserialize cloned data.');

class Reader {
  at = 0;
  /** @type {unknown[]} */
  objects = [];

  /** @param {Buffer} bytes */
  constructor(bytes, { isMessage = false } = {}) {
    this.bytes = bytes;
    this.isMessage = isMessage;
  }

  header() {
    if (this.bytes[this.at++] === 0xff && this.number() <= VERSION) return this;
    throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  }

  /** @param {number} size */
  raw(size) {
    if ((this.at += size) > this.bytes.length) throw damaged();
    return this.bytes.subarray(this.at - size, this.at);
  }

  /** A zero byte is only padding. */
  tag() {
    while (this.bytes[this.at] === 0) this.at++;
    if (this.at >= this.bytes.length) throw damaged();
    return String.fromCharCode(this.bytes[this.at++]);
  }

  number() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (!(byte > 127)) return number;
    }
  }

  bigint() {
    const sizeAndSign = this.number();
    const size = BigInt(`0x0${Buffer.from(this.raw(sizeAndSign >>> 1)).reverse().toString('hex')}`);
    return sizeAndSign & 1 ? -size : size;
  }

  /** @returns {any} */
  value(tag = this.tag()) {
    switch (tag) {
      case '"': return this.raw(this.number()).toString('latin1');
      case 'c': return this.raw(this.number()).toString('utf16le');
      case 'S': return this.raw(this.number()).toString();
      case 'I': {
        const zigzag = this.number();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case 'U': return this.number();
      case 'N': return this.raw(8).readDoubleLE();
      case 'Z': return this.bigint();
      case 'T': case 'F': return tag === 'T';
      case '0': return null;
      case '_': return undefined;
      case '^': return this.objects[this.number()];
      case 'o': return this.properties(this.keep({}), '{', 1);
      case 'a': return this.properties(this.keep(Array(this.number())), '@', 2);
      case 'A': return this.properties(this.elements(this.keep(Array(this.number()))), '$', 2);
      case ';': return this.fill(this.keep(new Map()), ':', 1, (map, key) => map.set(key, this.value()));
      case "'": return this.fill(this.keep(new Set()), ',', 1, (set, item) => set.add(item));
      case 'r': return this.error();
      case '\\': return this.hosted();
      default: return this.keep(this.leaf(tag));
    }
  }

  /** @type {<T>(object: T) => T} */
  keep(object) {
    this.objects.push(object);
    return object;
  }

  /**
   * Reads until `end`, which is followed by so many counts.
   * @type {(object: any, end: string, counts: number, add: (object: any, value: any) => unknown) => any}
   */
  fill(object, end, counts, add) {
    for (let tag = this.tag(); tag !== end; tag = this.tag()) add(object, this.value(tag));
    while (counts--) this.number();
    return object;
  }

  /** @type {(object: object, end: string, counts: number) => any} */
  properties(object, end, counts) {
    return this.fill(object, end, counts, (it, key) => (key in it ? define(it, key, this.value()) : (it[key] = this.value())));
  }

  /** @param {unknown[]} array */
  elements(array) {
    for (let at = 0; at < array.length; at++) {
      const tag = this.tag();
      if (tag !== '-') array[at] = this.value(tag);
    }
    return array;
  }

  error() {
    const type = /** @type {any} */ (ERRORS)[String.fromCharCode(this.bytes[this.at])];
    if (type) this.at++;
    const error = this.keep(new (type ?? Error)());
    error.stack = undefined;
    for (let tag = this.tag(); tag !== '.'; tag = this.tag()) {
      define(error, { m: 'message', s: 'stack', c: 'cause' }[tag], this.value(), false);
    }
    return error;
  }

  /** A view, or what Node makes of any other object of its own. */
  hosted() {
    const number = this.objects.push(null) - 1;
    if (this.isMessage && this.number() !== 0) return (this.objects[number] = this.value());
    const [type, { buffer }] = [VIEWS[this.number()], new Uint8Array(this.raw(this.number()))];
    return (this.objects[number] = type === Buffer ? Buffer.from(buffer) : new type(buffer));
  }

  /**
   * An object that holds no other.
   * @param {string} tag
   */
  leaf(tag) {
    switch (tag) {
      case 'D': return new Date(this.value('N'));
      case 'n': return Object(this.value('N'));
      case 's': return Object(this.value());
      case 'z': return Object(this.bigint());
      case 'y': case 'x': return Object(tag === 'y');
      case 'B': return new Uint8Array(this.raw(this.number())).buffer;
      case 'R': {
        const [source, bits] = [this.value(), this.number()];
        return new RegExp(source, [...REGEXP_FLAGS].filter((_, at) => bits & (1 << at)).join(''));
      }
      default: throw damaged();
    }
  }
}

module.exports = { Reader, VERSION, Writer };

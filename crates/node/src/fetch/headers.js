'use strict';

const { TOKEN, byteString, definePairs, demand, slotOf } = require('internal/fetch/idl');
const { valueIn } = require('internal/http/native');
const { defineInspection, defineInterface } = require('internal/web');

/** Bytes that need neither trimming nor refusing. */
const PLAIN_VALUE = /^[!-\xff](?:[ -\xff]*[!-\xff])?$/;

/** @typedef {{ name: string, values: string[] }} Field `name` is as it was first spelt. */

/** Headers that are known to be valid. A key is a name in lower case. */
class Fields {
  /** @type {Map<string, Field> | undefined} */
  #byKey;
  #received;
  isFrozen = false;
  /** @type {[string, string][] | null} */
  #sorted = null;
  /** @type {Headers | undefined} */
  #headers;

  /** @param {string[]} [received] Names and values in turn, which are sorted out only if a script looks. */
  constructor(received) {
    this.#received = received;
  }

  get byKey() {
    if (this.#byKey) return this.#byKey;
    this.#byKey = new Map();
    const raw = this.#received ?? [];
    for (let at = 0; at < raw.length; at += 2) this.append(raw[at].toLowerCase(), raw[at + 1]);
    return this.#byKey;
  }

  /** @returns {Headers} */
  get headers() {
    return (this.#headers ??= slot.set(Object.create(Headers.prototype), this));
  }

  /** @param {string} key */
  get(key) {
    if (!this.#byKey && this.#received) return valueIn(this.#received, key);
    return this.byKey.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    const field = this.byKey.get(name.toLowerCase());
    if (field) field.values.push(value);
    else this.set(name, value);
    this.#sorted = null;
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    this.byKey.set(name.toLowerCase(), { name, values: [value] });
    this.#sorted = null;
  }

  /** @type {(key: string, value: string | null | undefined) => void} */
  setDefault(key, value) {
    if (value && !this.byKey.has(key)) this.set(key, value);
  }

  /** @param {string} key */
  delete(key) {
    this.byKey.delete(key);
    this.#sorted = null;
  }

  copy() {
    const copy = new Fields();
    this.byKey.forEach(({ name, values }, key) => copy.byKey.set(key, { name, values: values.slice() }));
    return copy;
  }

  /** Each header once, as it is spelt. */
  list() {
    return Array.from(this.byKey, ([key, { name }]) => [name, this.get(key) ?? '']);
  }

  /** Cookies cannot be joined by commas, so each is a pair of its own. */
  sorted() {
    return (this.#sorted ??= [...this.byKey.keys()].sort().flatMap((key) => {
      const values = key === 'set-cookie' ? (this.byKey.get(key)?.values ?? []) : [this.get(key)];
      return values.map((value) => /** @type {[string, string]} */ ([key, value]));
    }));
  }
}

/** @type {import('internal/web').Slot<Fields>} */
const slot = slotOf('Headers');

/** @type {(given: unknown, method: string) => string} */
function nameOf(given, method) {
  const name = `${given}`;
  if (TOKEN.test(name)) return name;
  throw new TypeError(`Headers.${method}: "${byteString(name)}" is an invalid header name.`);
}

/** @type {(given: unknown, method: string) => string} */
function valueOf(given, method) {
  const text = `${given}`;
  if (PLAIN_VALUE.test(text)) return text;
  const value = /[^\t\n\r ](?:.*[^\t\n\r ])?/s.exec(byteString(text))?.[0] ?? '';
  if (/[\0\r\n]/.test(value)) throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`);
  return value;
}

/** @param {unknown} headers */
function changeable(headers) {
  const fields = slot.of(headers);
  if (fields.isFrozen) throw new TypeError('immutable');
  return fields;
}

/** @type {(pair: any, at: number) => unknown[]} */
function pairOf(pair, at) {
  if (Object(pair) !== pair || typeof pair[Symbol.iterator] !== 'function') {
    throw new TypeError(`Headers constructor: init[${at}] (${JSON.stringify(pair)}) is not iterable.`);
  }
  const items = [...pair];
  if (items.length === 2) return items;
  throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${items.length}.`);
}

/** @type {(init: any) => Fields} */
function fieldsFrom(init) {
  if (init === undefined) return new Fields();
  if (Object(init) !== init) {
    const kinds = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
    throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${kinds}.`);
  }
  const iterate = init[Symbol.iterator];
  if (iterate === OWN_ITERATOR && slot.find(init)) return slot.of(init).copy();
  const fields = new Fields();
  for (const [name, value] of typeof iterate === 'function' ? Array.from(init, pairOf) : Object.entries(init)) {
    fields.append(nameOf(name, 'append'), valueOf(value, 'append'));
  }
  return fields;
}

class Headers {
  constructor(init = undefined) {
    slot.set(this, fieldsFrom(init));
  }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    demand('Headers.append', arguments, 2);
    changeable(this).append(nameOf(name, 'append'), valueOf(value, 'append'));
  }

  /** @param {unknown} name */
  delete(name) {
    demand('Headers.delete', arguments, 1);
    changeable(this).delete(nameOf(name, 'delete').toLowerCase());
  }

  /** @param {unknown} name */
  get(name) {
    demand('Headers.get', arguments, 1);
    return slot.of(this).get(nameOf(name, 'get').toLowerCase());
  }

  /** @param {unknown} name */
  has(name) {
    demand('Headers.has', arguments, 1);
    return slot.of(this).byKey.has(nameOf(name, 'has').toLowerCase());
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    demand('Headers.set', arguments, 2);
    changeable(this).set(nameOf(name, 'set'), valueOf(value, 'set'));
  }

  getSetCookie() {
    return slot.of(this).byKey.get('set-cookie')?.values.slice() ?? [];
  }
}
definePairs(Headers, (headers) => slot.of(headers).sorted());
defineInterface(Headers);
defineInspection(Headers, (headers) => Object.fromEntries(slot.of(headers).list()));

const OWN_ITERATOR = Reflect.get(Headers.prototype, Symbol.iterator);

module.exports = { Fields, Headers, fieldsFrom };

'use strict';
// URL and URLSearchParams. Parsing and serializing are native.

const { coded } = require('internal/errors');
const { checkType } = require('internal/validate');
const { parseUrl, setPart, parseQuery, formatQuery } = require('internal/url/native');
const { INSPECT, defineInterface, invalidThis, missingArguments } = require('internal/web');

/** @typedef {[name: string, value: string]} Pair */
/** @typedef {import('node:util').InspectContext} InspectOptions */
/** @typedef {import('internal/web').CustomInspect} CustomInspect */

/** A URL's parts, in the order in which the native functions list them. */
const PARTS = [
  'href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash',
];
const SEARCH = PARTS.indexOf('search');

/** @param {unknown} value */
const wellFormed = (value) => `${value}`.toWellFormed();

/**
 * @param {IArguments} given
 * @param {string[]} names
 */
function demand(given, ...names) {
  if (given.length < names.length) throw missingArguments(...names);
}

/**
 * @param {string} title
 * @param {string[]} items
 * @param {InspectOptions} options
 */
function showList(title, items, options) {
  const visible = options.colors ? require('util').stripVTControlCharacters(items.join(', ')) : items.join(', ');
  const fits = visible.length <= (options.breakLength ?? Infinity);
  return fits ? `${title} { ${items.join(', ')} }` : `${title} {\n  ${items.join(',\n  ')} }`;
}

/**
 * @param {any} init
 * @returns {Pair[]}
 */
function toPairs(init) {
  if (init === undefined || init === null) return [];
  if (Object(init) !== init) {
    const query = `${init}`;
    return parseQuery(query.startsWith('?') ? query.slice(1) : query);
  }
  const iterate = init[Symbol.iterator];
  if (iterate === undefined || iterate === null) {
    const keys = Reflect.ownKeys(init).filter((key) => Object.prototype.propertyIsEnumerable.call(init, key));
    return [...new Map(keys.map((key) => [wellFormed(key), wellFormed(init[key])]))];
  }
  if (typeof iterate !== 'function') {
    throw coded(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  }
  return Array.from(init, (/** @type {any} */ pair) => {
    const items = Object(pair) === pair && typeof pair[Symbol.iterator] === 'function' ? [...pair] : [];
    if (items.length === 2) return [wellFormed(items[0]), wellFormed(items[1])];
    throw coded(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
  });
}

/** The pairs behind a URLSearchParams. Its URL reads them back only when asked for a part. */
class Query {
  /** @type {Pair[]} */
  pairs = [];
  changed = false;
}

/** @type {(params: unknown) => Query} */
let queryOf;

class URLSearchParamsIterator {
  #query;
  #pick;
  #index = 0;

  /**
   * @param {Query} query
   * @param {(pair: Pair) => unknown} pick
   */
  constructor(query, pick) {
    this.#query = query;
    this.#pick = pick;
  }

  next() {
    if (Object(this) !== this || !(#query in this)) throw invalidThis('URLSearchParamsIterator');
    const pair = this.#query.pairs[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  /** @type {CustomInspect} */
  [INSPECT](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const rest = this.#query.pairs.slice(this.#index).map(this.#pick);
    return showList('URLSearchParams Iterator', rest.map((item) => inspect(item, options)), options);
  }
}
Object.setPrototypeOf(URLSearchParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(URLSearchParamsIterator.prototype, 'constructor');
defineInterface({ name: 'URLSearchParams Iterator', prototype: URLSearchParamsIterator.prototype });

/**
 * Tests a pair by name, and by value if there is one.
 * @param {unknown} name
 * @param {unknown} [value]
 * @returns {(pair: Pair) => boolean}
 */
function matcher(name, value) {
  const key = wellFormed(name);
  const text = value === undefined ? value : wellFormed(value);
  return (pair) => pair[0] === key && (text === undefined || pair[1] === text);
}

class URLSearchParams {
  #query = new Query();

  static {
    queryOf = (/** @type {any} */ params) => {
      if (Object(params) === params && #query in params) return params.#query;
      throw invalidThis('URLSearchParams');
    };
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#query.pairs = toPairs(init);
  }

  get size() {
    return queryOf(this).pairs.length;
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  append(name, value) {
    const query = queryOf(this);
    demand(arguments, 'name', 'value');
    query.pairs.push([wellFormed(name), wellFormed(value)]);
    query.changed = true;
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   */
  delete(name, value = undefined) {
    const query = queryOf(this);
    demand(arguments, 'name');
    const matches = matcher(name, value);
    query.pairs = query.pairs.filter((pair) => !matches(pair));
    query.changed = true;
  }

  /** @param {unknown} name */
  get(name) {
    const query = queryOf(this);
    demand(arguments, 'name');
    return query.pairs.find(matcher(name))?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    const query = queryOf(this);
    demand(arguments, 'name');
    return query.pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   */
  has(name, value = undefined) {
    const query = queryOf(this);
    demand(arguments, 'name');
    return query.pairs.some(matcher(name, value));
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  set(name, value) {
    const query = queryOf(this);
    demand(arguments, 'name', 'value');
    /** @type {Pair} */
    const pair = [wellFormed(name), wellFormed(value)];
    const first = query.pairs.findIndex((each) => each[0] === pair[0]);
    if (first < 0) query.pairs.push(pair);
    else query.pairs = query.pairs.with(first, pair).filter((each) => each === pair || each[0] !== pair[0]);
    query.changed = true;
  }

  sort() {
    const query = queryOf(this);
    query.pairs.sort((a, b) => Number(a[0] > b[0]) - Number(a[0] < b[0]));
    query.changed = true;
  }

  entries() {
    return new URLSearchParamsIterator(queryOf(this), (pair) => [pair[0], pair[1]]);
  }

  /**
   * @param {(value: string, name: string, params: URLSearchParams) => void} callback
   * @param {unknown} [thisArg]
   */
  forEach(callback, thisArg = undefined) {
    const query = queryOf(this);
    checkType(callback, 'callback', 'function');
    for (let index = 0; index < query.pairs.length; index++) {
      const [name, value] = query.pairs[index];
      callback.call(thisArg, value, name, this);
    }
  }

  keys() {
    return new URLSearchParamsIterator(queryOf(this), (pair) => pair[0]);
  }

  values() {
    return new URLSearchParamsIterator(queryOf(this), (pair) => pair[1]);
  }

  toString() {
    return formatQuery(queryOf(this).pairs);
  }

  /** @type {CustomInspect} */
  [INSPECT](depth, options, inspect) {
    const { pairs } = queryOf(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const items = pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    return items.length > 0 ? showList(this.constructor.name, items, options) : `${this.constructor.name} {}`;
  }
}
defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

/**
 * @param {unknown} input
 * @param {unknown} base
 * @returns {string[] | undefined}
 */
const tryParse = (input, base) => parseUrl(`${input}`, base === undefined ? base : `${base}`);

/**
 * @param {unknown} input
 * @param {unknown} [base]
 */
function parseOrThrow(input, base) {
  const parts = tryParse(input, base);
  if (parts) return parts;
  const details = base === undefined ? { input: `${input}` } : { input: `${input}`, base: `${base}` };
  throw Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), details);
}

class URL {
  #parts;
  /** @type {URLSearchParams | undefined} */
  #searchParams;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    demand(arguments, 'url');
    this.#parts = parseOrThrow(input, base);
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static parse(input, base = undefined) {
    demand(arguments, 'url');
    const parts = tryParse(input, base);
    return parts ? new URL(parts[0]) : null;
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static canParse(input, base = undefined) {
    demand(arguments, 'url');
    return tryParse(input, base) !== undefined;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    return require('internal/buffer/blob').createObjectURL(blob);
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    demand(arguments, 'url');
    require('internal/buffer/blob').revokeObjectURL(url);
  }

  /** The parts, with any changes to `searchParams` in them. */
  #current() {
    const query = this.#searchParams && queryOf(this.#searchParams);
    if (query?.changed) {
      query.changed = false;
      this.#parts = setPart(this.#parts[0], 'search', formatQuery(query.pairs));
    }
    return this.#parts;
  }

  #refreshSearchParams() {
    if (this.#searchParams) queryOf(this.#searchParams).pairs = toPairs(this.#parts[SEARCH]);
  }

  toString() {
    return this.#current()[0];
  }

  static {
    for (const [index, name] of PARTS.entries()) {
      /** @type {ThisType<URL> & Record<string, unknown>} */
      const accessors = {
        get [name]() {
          return this.#current()[index];
        },
        set [name](/** @type {unknown} */ value) {
          const text = `${value}`;
          const href = this.#current()[0];
          this.#parts = name === 'href' ? parseOrThrow(text) : setPart(href, name, text);
          if (name === 'href' || name === 'search') this.#refreshSearchParams();
        },
      };
      const descriptor = { ...Object.getOwnPropertyDescriptor(accessors, name) };
      if (name === 'origin') descriptor.set = undefined;
      Object.defineProperty(this.prototype, name, descriptor);
    }
  }

  get searchParams() {
    return (this.#searchParams ??= new URLSearchParams(this.#parts[SEARCH]));
  }

  toJSON() {
    return this.#current()[0];
  }

  /** @type {CustomInspect} */
  [INSPECT](depth, options, inspect) {
    if (depth < 0) return this;
    const { hash, ...fields } = Object.fromEntries(this.#current().map((part, index) => [PARTS[index], part]));
    return `${this.constructor.name} ${inspect({ ...fields, searchParams: this.searchParams, hash }, options)}`;
  }
}
defineInterface(URL);
Object.defineProperties(URL, { parse: { enumerable: true }, canParse: { enumerable: true } });

module.exports = { URL, URLSearchParams };

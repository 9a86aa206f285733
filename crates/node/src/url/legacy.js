'use strict';
// url.parse, url.format and url.resolve, which predate the URL standard and forgive more.

const querystring = require('querystring');
const { coded, invalidArgType } = require('internal/errors');
const { checkType } = require('internal/validate');
const { domainToASCII } = require('internal/url/native');

/** Protocols whose URLs always have `//` and a path. */
const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;
const FIELDS = [
  'protocol', 'slashes', 'auth', 'host', 'port', 'hostname', 'hash', 'search', 'query', 'pathname', 'path', 'href',
];

/** @param {string} character */
const percent = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/**
 * Cuts `text` in two before the first match.
 * @param {string} text
 * @param {RegExp} pattern
 */
function cut(text, pattern) {
  const at = text.search(pattern);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

/** @this {Record<string, any>} */
function Url() {
  for (const field of FIELDS) this[field] = null;
}

/**
 * Fills in the fields that the start of `text` gives, and returns the rest.
 * @param {Record<string, any>} url
 * @param {string} text
 * @param {string} input
 */
function takeAuthority(url, text, input) {
  const [spaced, path] = cut(text, /[/?#]/);
  const authority = spaced.replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host, stray] = cut(authority.slice(at + 1), /[ "%';<>\\^`{|}]/);
  const [name, port] = cut(host, /:\d*$/);
  const isAddress = name.startsWith('[') && name.endsWith(']');
  if (!isAddress && name.includes(':')) {
    throw coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The argument 'url' Invalid port in url. Received '${input}'`);
  }
  let hostname = name.length > 255 ? '' : name.toLowerCase();
  if (/[^ -~]/.test(hostname)) hostname = domainToASCII(hostname);
  if (name.length <= 255 && name && (!hostname || (!isAddress && /[#%/:?@[\\\]^|]/.test(hostname)))) {
    throw Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });
  }
  url.port = port.slice(1) || null;
  url.host = hostname + (url.port ? port : '');
  url.hostname = isAddress ? hostname.slice(1, -1) : hostname;
  const rest = stray + path;
  return isAddress && !rest.startsWith('/') ? `/${rest}` : rest;
}

/**
 * @this {Record<string, any>}
 * @param {string} input
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesDenoteHost]
 */
Url.prototype.parse = function parse(input, parseQuery, slashesDenoteHost) {
  checkType(input, 'url', 'string');
  const [front, back] = cut(input.replace(/^[^!-\uffff]+|[^!-\uffff]+$/g, '').trim(), /[?#]/);
  let rest = front.replaceAll('\\', '/') + back;
  const protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? '';
  this.protocol = protocol || null;
  rest = rest.slice(protocol.length);
  if (protocol !== 'javascript:') {
    if (rest.startsWith('//') && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      this.slashes = true;
      rest = rest.slice(2);
    }
    if (this.slashes || (protocol && !SLASHED.test(protocol))) rest = takeAuthority(this, rest, input);
    const isPlainPath = !protocol && !slashesDenoteHost && /^\/[^\s#@]*$/.test(rest);
    if (!isPlainPath) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percent);
  }
  const [path, hash] = cut(rest, /#/);
  const [pathname, search] = cut(path, /\?/);
  this.hash = hash || null;
  this.search = search || null;
  this.query = parseQuery ? querystring.parse(search.slice(1)) : search ? search.slice(1) : null;
  this.pathname = pathname || (SLASHED.test(protocol) && this.hostname ? '/' : null);
  this.path = (this.pathname ?? '') + search || null;
  this.href = this.format();
  return this;
};

/** @this {Record<string, any>} */
Url.prototype.format = function format() {
  /** @type {(text: string, mark: string) => string} */
  const marked = (text, mark) => (!text || text.startsWith(mark) ? text : mark + text);
  const protocol = this.protocol ? String(this.protocol).replace(/:?$/, ':') : '';
  const auth = this.auth ? `${encodeURIComponent(this.auth).replaceAll('%3A', ':')}@` : '';
  let host = this.host ? auth + this.host : '';
  if (!host && this.hostname) {
    const name = /^[^[].*:|^:/.test(this.hostname) ? `[${this.hostname}]` : this.hostname;
    host = auth + name + (this.port ? `:${this.port}` : '');
  }
  let pathname = (this.pathname || '').replace(/[#?]/g, percent);
  if (this.slashes || (host && SLASHED.test(protocol))) {
    pathname = marked(pathname, '/');
    host = `//${host}`;
  } else if (protocol === 'file:') {
    host = '//';
  }
  const query = typeof this.query === 'object' ? querystring.stringify(this.query) : '';
  const search = marked(this.search || query, '?').replaceAll('#', '%23');
  return protocol + host + pathname + search + marked(this.hash || '', '#');
};

/**
 * Works out `.` and `..`. A relative path keeps each `..` that has nothing to undo.
 * @param {string} path
 */
function removeDots(path) {
  const root = path.startsWith('/') ? '/' : '';
  const written = path.slice(root.length).split('/');
  const steps = [];
  for (const step of written) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && (step !== '..' || !root)) steps.push(step);
  }
  if (['.', '..'].includes(written[written.length - 1])) steps.push('');
  return root + steps.join('/');
}

/**
 * Resolves a reference as RFC 3986 does, though the base may be relative too.
 * @this {Record<string, any>}
 * @param {string | Record<string, any>} reference
 */
Url.prototype.resolveObject = function resolveObject(reference) {
  const to = parse(reference, false, true);
  /** @type {Record<string, any>} */
  const target = { ...to, query: null };
  const keepsProtocol = !to.protocol || (to.protocol === this.protocol && SLASHED.test(to.protocol));
  if (keepsProtocol) target.protocol = this.protocol;
  if (to.host && to.host === this.host && keepsProtocol) target.auth ??= this.auth;
  if (keepsProtocol && !to.host && !(to.slashes && !to.protocol)) {
    const { slashes, auth, host } = this;
    Object.assign(target, { slashes, auth, host });
    const base = this.pathname ?? (host ? '/' : '');
    if (!to.pathname) Object.assign(target, { pathname: this.pathname, search: to.search ?? this.search });
    else if (!to.pathname.startsWith('/')) target.pathname = base.slice(0, base.lastIndexOf('/') + 1) + to.pathname;
  }
  target.pathname &&= removeDots(target.pathname);
  return parse(format(target), false, true);
};

/**
 * @this {Record<string, any>}
 * @param {string} reference
 */
Url.prototype.resolve = function resolve(reference) {
  return this.resolveObject(reference).format();
};

/**
 * @param {any} input
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesDenoteHost]
 * @returns {Record<string, any>}
 */
function parse(input, parseQuery, slashesDenoteHost) {
  return input instanceof Url ? input : Reflect.construct(Url, []).parse(input, parseQuery, slashesDenoteHost);
}

/**
 * @param {any} url
 * @returns {string}
 */
function format(url) {
  if (typeof url === 'string') return parse(url).format();
  if (typeof url !== 'object' || url === null) throw invalidArgType('urlObject', 'one of type object or string', url);
  return Url.prototype.format.call(url);
}

module.exports = { Url, parse, format };

'use strict';
// node:url.

const { checkObject } = require('internal/validate');
const native = require('internal/url/native');
const { URL, URLSearchParams } = require('internal/url/whatwg');

/** The old API is loaded only by those who use it. */
const legacy = () => require('internal/url/legacy');
const windows = () => require('internal/url/windows');

/**
 * @param {any} url
 * @param {{ auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean }} [options]
 * @returns {string}
 */
function format(url, options) {
  if (!(url instanceof URL)) return legacy().format(url);
  if (options) checkObject(options, 'options');
  const copy = /** @type {any} */ (new URL(url));
  if (!(options?.auth ?? true)) copy.username = copy.password = '';
  if (!(options?.fragment ?? true)) copy.hash = '';
  if (!(options?.search ?? true)) copy.search = '';
  const { href, hostname } = copy;
  return options?.unicode && hostname ? href.replace(hostname, native.domainToUnicode(hostname)) : href;
}

/** @param {Record<string, any>} url */
function urlToHttpOptions(url) {
  checkObject(url, 'url');
  /** @type {Record<string, any>} */
  const options = { __proto__: null, ...url };
  for (const name of ['protocol', 'hostname', 'hash', 'search', 'pathname']) options[name] = url[name];
  if (options.hostname?.startsWith('[')) options.hostname = options.hostname.slice(1, -1);
  Object.assign(options, { path: `${url.pathname || ''}${url.search || ''}`, href: url.href });
  if (url.port !== '') options.port = Number(url.port);
  const credentials = [url.username, url.password];
  if (credentials.some(Boolean)) options.auth = credentials.map(decodeURIComponent).join(':');
  return options;
}

module.exports = {
  get Url() {
    return legacy().Url;
  },
  /** @type {(input: string, parseQuery?: boolean, slashesDenoteHost?: boolean) => object} */
  parse: (input, parseQuery, slashesDenoteHost) => legacy().parse(input, parseQuery, slashesDenoteHost),
  /** @type {(from: string, to: string) => string} */
  resolve: (from, to) => legacy().parse(from, false, true).resolve(to),
  /** @type {(from: string, to: string) => object | string} */
  resolveObject: (from, to) => (from ? legacy().parse(from, false, true).resolveObject(to) : to),
  format,
  URL,
  URLSearchParams,
  domainToASCII: native.domainToASCII,
  domainToUnicode: native.domainToUnicode,
  /** @type {(path: string, options?: { windows?: boolean }) => object} */
  pathToFileURL: (path, options) => (options?.windows ? windows().toUrl(path) : new URL(native.pathToHref(path))),
  /** @type {(url: unknown, options?: { windows?: boolean }) => string} */
  fileURLToPath: (url, options) => (options?.windows ? windows().toPath(url) : native.fileURLToPath(url)),
  urlToHttpOptions,
};

'use strict';
// The headers that a request goes out with.

const { sizeOf } = require('internal/buffer/blob');
const { faults } = require('internal/fetch/faults');
const { parseUrl } = require('internal/fetch/idl');

/** @typedef {import('internal/fetch/request').Plan} Plan */

const CONDITIONS = ['if-modified-since', 'if-none-match', 'if-unmodified-since', 'if-match', 'if-range'];
const FORBIDDEN = ['keep-alive', 'transfer-encoding', 'upgrade'];
const CONTROL = /[^\t -~\x80-\xff]/;
/** These say that they have a body even if it is empty. */
const WITH_BODY = ['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH'];

/** @param {Plan} plan */
function refererOf({ settings: { referrer, referrerPolicy }, url }) {
  const policy = referrerPolicy || 'strict-origin-when-cross-origin';
  if (!referrer.startsWith('http') || policy === 'no-referrer') return undefined;
  const { origin, pathname, protocol, search } = parseUrl(referrer);
  const isDowngrade = protocol === 'https:' && url.protocol === 'http:';
  if (isDowngrade && /^strict|downgrade$/.test(policy)) return undefined;
  if (origin !== url.origin && policy === 'same-origin') return undefined;
  const hidesPath = /^(strict-)?origin$/.test(policy) || (origin !== url.origin && policy.endsWith('cross-origin'));
  return hidesPath ? `${origin}/` : origin + pathname + search;
}

/**
 * The headers that a request has unless it gives its own. Those without a value are left out.
 * @type {(plan: Plan) => [string, string | false | undefined][]}
 */
function defaultsOf(plan) {
  const { fields: { byKey }, settings: { cache, mode }, url } = plan;
  const isFresh = cache === 'default' ? CONDITIONS.some(byKey.has, byKey) : cache === 'no-store' || cache === 'reload';
  return [
    ['accept', '*/*'],
    ['accept-language', '*'],
    ['referer', refererOf(plan)],
    ['sec-fetch-mode', mode],
    ['user-agent', 'node'],
    ['pragma', isFresh && 'no-cache'],
    ['cache-control', isFresh ? 'no-cache' : cache === 'no-cache' && 'max-age=0'],
    ['accept-encoding', byKey.has('range') ? 'identity' : url.protocol === 'https:' ? 'br, gzip, deflate' : 'gzip, deflate'],
  ];
}

/**
 * Names and values in turn, and apart from them the body's length, if that is known.
 * @type {(plan: Plan) => { headers: string[], length: number | undefined }}
 */
function headOf(plan) {
  const { body, fields, settings: { method, mode }, url } = plan;
  const { byKey } = fields;
  const closes = method === 'HEAD' || fields.get('connection')?.toLowerCase() === 'close';
  const headers = ['host', url.host, 'connection', closes ? 'close' : 'keep-alive'];
  let length = body?.parts && sizeOf(body.parts);
  byKey.forEach(({ name }, key) => {
    const value = /** @type {string} */ (fields.get(key));
    if (key === 'expect') throw faults.expect();
    if (FORBIDDEN.includes(key) || (key === 'content-length' ? /\D|^$/ : CONTROL).test(value)) throw faults.header(key);
    if (key === 'content-length') length = Number(value);
    else if (key === 'sec-fetch-mode') headers.push(key, mode);
    else if (key === 'accept-encoding' && byKey.has('range')) headers.push(name, `${value}, identity`);
    else if (key !== 'host' && key !== 'connection') headers.push(name, value);
  });
  for (const pair of defaultsOf(plan)) if (pair[1] && !byKey.has(pair[0])) headers.push(pair[0], pair[1]);
  return { headers, length: body ? length : 0 };
}

/**
 * The header that says where a body ends, if one is called for.
 * @type {(method: string, length: number | undefined) => string[]}
 */
function framingOf(method, length) {
  if (length === undefined) return ['transfer-encoding', 'chunked'];
  return length > 0 || WITH_BODY.includes(method) ? ['content-length', `${length}`] : [];
}

module.exports = { framingOf, headOf };

'use strict';
// The headers that a request goes out with.

const { sizeOf } = require('internal/buffer/blob');
const { faults } = require('internal/fetch/faults');
const { parseUrl } = require('internal/fetch/idl');

/** @typedef {import('internal/fetch/request').Plan} Plan */

const CONDITIONS = ['if-modified-since', 'if-none-match', 'if-unmodified-since', 'if-match', 'if-range'];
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
 * The headers in their order, and apart from them the body's length, if that is known.
 * @type {(plan: Plan) => { headers: string[][], length: number | undefined }}
 */
function headOf(plan) {
  const { body, url, settings: { cache, method, mode } } = plan;
  const fields = plan.fields.copy();
  for (const key of ['keep-alive', 'transfer-encoding', 'upgrade']) if (fields.byKey.has(key)) throw faults.header(key);
  if (fields.byKey.has('expect')) throw faults.expect();
  const declared = fields.get('content-length');
  if (declared !== null && !/^\d+$/.test(declared)) throw faults.header('content-length');
  const closes = method === 'HEAD' || fields.get('connection')?.toLowerCase() === 'close';
  for (const key of ['connection', 'content-length', 'host']) fields.delete(key);

  fields.setDefault('accept', '*/*');
  fields.setDefault('accept-language', '*');
  fields.setDefault('referer', refererOf(plan));
  fields.set('sec-fetch-mode', mode);
  fields.setDefault('user-agent', 'node');
  const isConditional = cache === 'default' && CONDITIONS.some((key) => fields.byKey.has(key));
  if (isConditional || cache === 'no-store' || cache === 'reload') {
    fields.setDefault('pragma', 'no-cache');
    fields.setDefault('cache-control', 'no-cache');
  }
  if (cache === 'no-cache') fields.setDefault('cache-control', 'max-age=0');
  if (fields.byKey.has('range')) fields.append('accept-encoding', 'identity');
  fields.setDefault('accept-encoding', url.protocol === 'https:' ? 'br, gzip, deflate' : 'gzip, deflate');

  const headers = [['host', url.host], ['connection', closes ? 'close' : 'keep-alive'], ...fields.list()];
  for (const [name, value] of headers) if (/[^\t -~\x80-\xff]/.test(value)) throw faults.header(name);
  if (!body) return { headers, length: 0 };
  return { headers, length: declared === null ? body.parts && sizeOf(body.parts) : Number(declared) };
}

/**
 * The header that says where a body ends, if one is called for.
 * @type {(method: string, length: number | undefined) => string[] | undefined}
 */
function framingOf(method, length) {
  if (length === undefined) return ['transfer-encoding', 'chunked'];
  return length > 0 || WITH_BODY.includes(method) ? ['content-length', `${length}`] : undefined;
}

module.exports = { framingOf, headOf };

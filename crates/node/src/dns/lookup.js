'use strict';
// What `dns` and `dns/promises` share: the system's resolver, and no other.

const process = require('process');
const { invalidArgType, invalidArgValue } = require('internal/errors');
const { lookup } = require('internal/net/endpoint');
const { ipVersion } = require('internal/net/native');
const { checkOneOf, checkType, lacking } = require('internal/validate');

/** @typedef {import('internal/net/endpoint').Found} Found */
/** @typedef {{ all: boolean, family: number, hints: number, order: string }} Query */

const HINTS = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const FAULTS = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;
const LACKING = `Resolver getServers lookupService resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx
  resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse setServers`;

let defaultOrder = 'verbatim';

/**
 * Checks the arguments of `lookup`. The options may be just a family.
 * @type {(host: any, options: any) => Query}
 */
function queryOf(host, options) {
  if (!host) throw invalidArgValue('hostname', host, 'must be a non-empty string');
  checkType(host, 'hostname', 'string');
  if (host.includes('\0')) throw invalidArgValue('hostname', host, 'must be a string without null bytes');
  if (typeof options === 'number') checkOneOf(options, 'family', [0, 4, 6]);
  else if (typeof (options ?? {}) !== 'object') throw invalidArgType('options', 'of type object or integer', options);
  const given = typeof options === 'number' ? { family: options } : (options ?? {});
  const query = {
    all: given.all ?? false,
    family: given.family === 'IPv4' ? 4 : given.family === 'IPv6' ? 6 : (given.family ?? 0),
    hints: given.hints ?? 0,
    order: given.order ?? (given.verbatim == null ? defaultOrder : ORDERS[given.verbatim ? 0 : 1]),
  };
  checkType(query.hints, 'options.hints', 'number');
  if (query.hints & ~(HINTS.ADDRCONFIG | HINTS.ALL | HINTS.V4MAPPED)) throw invalidArgValue('hints', query.hints);
  checkOneOf(query.family, 'options.family', [0, 4, 6]);
  checkType(query.all, 'options.all', 'boolean');
  checkType(given.verbatim ?? true, 'options.verbatim', 'boolean');
  checkOneOf(query.order, 'options.order', ORDERS);
  return query;
}

/**
 * The IPv6 addresses, and IPv4 ones in that form where there are no others or all are wanted.
 * @type {(found: Found[], wantsAll: boolean) => Found[]}
 */
function mapped(found, wantsAll) {
  const own = found.filter(({ family }) => family === 6);
  const others = own.length > 0 && !wantsAll ? [] : found.filter(({ family }) => family === 4);
  return [...own, ...others.map(({ address }) => ({ address: `::ffff:${address}`, family: 6 }))];
}

/** @type {(host: string, query: Query, done: (error: any, found: Found[]) => void) => void} */
function find(host, { family, hints, order }, done) {
  if (ipVersion(host)) return process.nextTick(done, null, [{ address: host, family: ipVersion(host) }]);
  const maps = family === 6 && hints & HINTS.V4MAPPED;
  lookup(host, { family: maps ? 0 : family }, (error, found = []) => {
    if (order !== 'verbatim') found.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
    done(error, maps ? mapped(found, Boolean(hints & HINTS.ALL)) : found);
  });
}

/** @type {(owner: string) => object} */
const commonMembers = (owner) => ({
  ...lacking(owner, LACKING.split(/\s+/)),
  ...Object.fromEntries(FAULTS.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: 'EOF',
  getDefaultResultOrder: () => defaultOrder,

  /** @param {string} order */
  setDefaultResultOrder(order) {
    checkOneOf(order, 'dnsOrder', ORDERS);
    defaultOrder = order;
  },
});

module.exports = { HINTS, commonMembers, find, queryOf };

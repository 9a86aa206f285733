'use strict';
// Where to connect or listen: the forms of argument, and host names.

const sockets = require('internal/net/native');

/** @typedef {{ address: string, family: number }} Found */

/** libuv's number for a name that the resolver does not know. */
const EAI_NONAME = -3008;
/** The failures of a look-up that do not count as `ENOTFOUND`. */
const RESOLVER_FAULTS = new Map([[-3001, 'EAI_AGAIN'], [-3004, 'EAI_FAIL']]);

/** @type {(value: unknown) => boolean} */
const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

/**
 * Reads `(options)`, `(path)` or `(port, host)`, each with a callback or without.
 * @type {(args: any[]) => [options: any, callback: Function | null]}
 */
function parseEndpoint(args) {
  const [first, second] = args;
  const callback = typeof args.at(-1) === 'function' ? args.at(-1) : null;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  const options = args.length === 0 ? {} : { port: first };
  return [typeof second === 'string' ? { ...options, host: second } : options, callback];
}

/**
 * The system's resolver, with the signature of `dns.lookup` for all addresses.
 * @type {(host: string, options: { family?: any }, done: (error: any, found?: Found[]) => void) => void}
 */
function lookup(host, options, done) {
  const wanted = Number(String(options.family ?? 0).replace('IPv', ''));
  sockets.lookup(host, (status, addresses) => {
    const found = [...new Set(addresses)]
      .map((address) => ({ address, family: sockets.ipVersion(address) }))
      .filter(({ family }) => !wanted || family === wanted);
    if (found.length > 0) return done(null, found);
    const code = RESOLVER_FAULTS.get(status) ?? 'ENOTFOUND';
    const details = { errno: status || EAI_NONAME, code, syscall: 'getaddrinfo', hostname: host };
    done(Object.assign(new Error(`getaddrinfo ${code} ${host}${sockets.whyUnreachable()}`), details));
  });
}

module.exports = { isPath, lookup, parseEndpoint };

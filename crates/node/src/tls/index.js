'use strict';

const process = require('process');
const { invalidArgValue } = require('internal/errors');
const { defineLazy } = require('internal/inherit');
const { parseEndpoint } = require('internal/net/endpoint');
const { ipVersion } = require('internal/net/native');
const { SecureContext } = require('internal/tls/context');
const { checkServerIdentity } = require('internal/tls/identity');
const { getCACertificates, setDefaultCACertificates } = require('internal/tls/roots');
const { Server } = require('internal/tls/server');
const TLSSocket = require('internal/tls/socket');
const { checkType, lacking } = require('internal/validate');

let hasWarned = false;

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!hasWarned) process.emitWarning('NODE_TLS_REJECT_UNAUTHORIZED=0 lets anyone pose as the server of a TLS connection.');
  hasWarned = true;
  return false;
}

/** @param {any[]} args `(options)`, `(path[, options])` or `(port[, host][, options])`, and a callback. */
function connect(...args) {
  const [endpoint, callback] = parseEndpoint(args);
  const options = { ...endpoint, ...args.slice(1).find((it) => typeof it === 'object') };
  options.checkServerIdentity ??= module.exports.checkServerIdentity;
  checkType(options.checkServerIdentity, 'options.checkServerIdentity', 'function');
  if (options.servername) checkType(options.servername, 'options.servername', 'string');
  if (options.servername && ipVersion(options.servername)) {
    throw invalidArgValue('options.servername', options.servername, 'must not be an IP address');
  }
  const rejectUnauthorized = (options.rejectUnauthorized ?? rejectsByDefault()) !== false;
  const socket = new TLSSocket(options.socket, { ...options, rejectUnauthorized, isServer: false });
  if (callback) socket.once('secureConnect', callback);
  if (options.socket) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  if (options.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
  return socket.connect(options);
}

module.exports = {
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
  SecureContext,
  Server,
  TLSSocket,
  checkServerIdentity,
  connect,
  getCACertificates,
  setDefaultCACertificates,
  /** @param {any} [options] */
  createSecureContext: (options) => new SecureContext(options ?? {}),
  /** @type {(options?: any, onSecureConnection?: Function) => any} */
  createServer: (options, onSecureConnection) => new Server(options, onSecureConnection),
  ...lacking('tls', ['getCiphers']),
};

defineLazy(module.exports, 'rootCertificates', () => getCACertificates('bundled'));

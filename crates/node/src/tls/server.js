'use strict';

const { coded, invalidArgType } = require('internal/errors');
const { inherit } = require('internal/inherit');
const NetServer = require('internal/net/server');
const { clearTimeout, setTimeout } = require('internal/timers/originals');
const { SecureContext } = require('internal/tls/context');
const { matchesHost } = require('internal/tls/identity');
const TLSSocket = require('internal/tls/socket');
const { checkType, lacking } = require('internal/validate');

const HANDSHAKE_TIMEOUT = 120_000;
/** The options of each connection's socket. */
const OPTIONS = Symbol('options');
/** What `addContext` was given, as pairs. */
const HOSTS = Symbol('hosts');

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [onSecureConnection]
 * @returns {any}
 */
function Server(options, onSecureConnection) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, onSecureConnection]);
  const server = /** @type {any} */ (this);
  if (typeof options === 'function') [options, onSecureConnection] = [undefined, options];
  if (typeof (options ??= {}) !== 'object') throw invalidArgType('options', 'of type object', options);
  NetServer.call(server, options);
  speakTls(server, options);
  if (onSecureConnection) server.on('secureConnection', onSecureConnection);
}

/**
 * Has a server that is new put each of its connections through a handshake.
 * @type {(server: any, options: any) => void}
 */
function speakTls(server, options) {
  const { ALPNCallback, ALPNProtocols, SNICallback = pickContext.bind(server), highWaterMark } = options;
  const handshakeTimeout = options.handshakeTimeout || HANDSHAKE_TIMEOUT;
  checkType(handshakeTimeout, 'options.handshakeTimeout', 'number');
  checkType(SNICallback, 'options.SNICallback', 'function');
  server.requestCert = options.requestCert === true;
  server.rejectUnauthorized = options.rejectUnauthorized !== false;
  server[HOSTS] = [];
  server[OPTIONS] = { isServer: true, ALPNCallback, ALPNProtocols, SNICallback, handshakeTimeout, highWaterMark };
  server.setSecureContext(options);
  server.on('connection', secure);
}

/**
 * @this {any}
 * @param {string} name
 * @param {Function} done
 */
function pickContext(name, done) {
  done(null, this[HOSTS].findLast((/** @type {string[]} */ [pattern]) => pattern === '*' || matchesHost(name, pattern))?.[1]);
}

/**
 * @this {any}
 * @param {any} transport
 */
function secure(transport) {
  const { requestCert, rejectUnauthorized } = this;
  const socket = new TLSSocket(transport, { ...this[OPTIONS], requestCert, rejectUnauthorized });
  socket.server = this;
  const giveUp = () => socket.destroy(coded(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  const timer = setTimeout(giveUp, this[OPTIONS].handshakeTimeout).unref();
  const stopTimer = () => clearTimeout(timer);
  /** @param {Error} error */
  const report = (error) => this.emit('tlsClientError', error, socket);
  socket.on('error', report).on('close', stopTimer);
  socket.once('secure', () => {
    stopTimer();
    socket.off('error', report).off('close', stopTimer);
    this.emit('secureConnection', socket);
  });
}

inherit(Server, NetServer, {
  /** @param {any} options */
  setSecureContext(options) {
    this[OPTIONS].secureContext = new SecureContext(options);
  },

  /** @type {(hostname: string, context: any) => void} */
  addContext(hostname, context) {
    checkType(hostname, 'hostname', 'string');
    this[HOSTS].push([hostname, context instanceof SecureContext ? context : new SecureContext(context)]);
  },

  ...lacking('tls.Server', ['getTicketKeys', 'setTicketKeys']),
});

module.exports = { Server: /** @type {any} */ (Server), speakTls };

'use strict';

const process = require('process');
const { invalidArgType } = require('internal/errors');
const { inherit } = require('internal/inherit');
const { CHANNEL } = require('internal/net/channel');
const Socket = require('internal/net/socket');
const { SecureContext, contextFault } = require('internal/tls/context');
const { SecureHandle } = require('internal/tls/handle');
const { describe, describeChain } = require('internal/tls/identity');
const { AGREEMENT, CONTEXT, clientRole, serverRole } = require('internal/tls/roles');
const { lacking } = require('internal/validate');

const TRANSPORT = Symbol('transport');
const DIAL_EVENTS = ['lookup', 'connectionAttempt', 'connectionAttemptFailed', 'connectionAttemptTimeout'];
const LACKING = `enableTrace exportKeyingMaterial getEphemeralKeyInfo getFinished getPeerFinished getPeerX509Certificate
  getSharedSigalgs getX509Certificate renegotiate setKeyCert setMaxSendFragment`;

/**
 * A `net.Socket` whose handle encrypts, and writes to another stream.
 * @this {any}
 * @param {any} [stream] Without one, the socket is yet to connect.
 * @param {any} [options]
 * @returns {any}
 */
function TLSSocket(stream, options = {}) {
  if (!(this instanceof TLSSocket)) return Reflect.construct(TLSSocket, [stream, options]);
  const socket = /** @type {any} */ (this);
  if (stream && typeof stream.write !== 'function') throw invalidArgType('socket', 'an instance of Duplex', stream);
  const context = options.secureContext ?? new SecureContext(options);
  if (contextFault(context)) throw contextFault(context);
  const { highWaterMark, onread, signal } = options;
  Socket.call(socket, { allowHalfOpen: (stream ?? options).allowHalfOpen, highWaterMark, onread, signal });
  const transport = stream ?? new Socket({ noDelay: options.noDelay });
  Object.assign(socket, {
    encrypted: true,
    authorized: false,
    authorizationError: null,
    secureConnecting: true,
    alpnProtocol: null,
    servername: null,
    [CONTEXT]: context,
    [TRANSPORT]: transport,
  });
  const role = options.isServer ? serverRole(socket, options) : clientRole(socket, transport, options);
  const handle = (socket._handle = new SecureHandle(socket, transport, role));
  socket.connecting = Boolean(transport[CHANNEL]) && transport.pending && !transport.destroyed;
  if (!socket.connecting) return void process.nextTick(() => handle.start());
  for (const name of DIAL_EVENTS) transport.on(name, socket.emit.bind(socket, name));
  transport.once('connect', () => {
    socket.connecting = false;
    socket[CHANNEL].timer?.refresh();
    socket.emit('connect');
    socket.emit('ready');
    handle.start();
  });
}

/** @type {(socket: any) => string | undefined} */
const suiteOf = (socket) => socket[AGREEMENT]?.suite;

/** @type {(suite: string | undefined) => string} */
const versionOf = (suite) => (suite?.startsWith('TLS_') ? 'TLSv1.2' : 'TLSv1.3');

inherit(TLSSocket, Socket, {
  /** @param {any[]} args */
  connect(...args) {
    if (typeof args.at(-1) === 'function') this.once('connect', args.pop());
    if (!this.destroyed) this[TRANSPORT].connect(...args);
    return this;
  },

  /** @param {boolean} [isDetailed] */
  getPeerCertificate(isDetailed) {
    if (this._handle === null) return null;
    const chain = this[AGREEMENT]?.chain ?? [];
    return isDetailed && chain.length > 0 ? describeChain(chain, this[CONTEXT].trusted) : describe(chain[0]);
  },

  getCertificate() {
    return this._handle && describe(this[CONTEXT].chain[0]);
  },

  getProtocol() {
    return this._handle && versionOf(suiteOf(this));
  },

  getCipher() {
    const suite = suiteOf(this);
    if (suite === undefined) return undefined;
    const standardName = suite.replace('TLS13_', 'TLS_');
    // OpenSSL has names of its own for the suites of TLS 1.2.
    const older = suite.replace(/^TLS_|WITH_|(?<=AES)_|(?<=POLY1305).*/g, '').replaceAll('_', '-');
    return { name: standardName === suite ? older : standardName, standardName, version: versionOf(suite) };
  },

  // No session is ever resumed, and no handshake repeated.
  getSession: () => undefined,
  getTLSTicket: () => undefined,
  isSessionReused: () => false,
  disableRenegotiation() {},

  ...lacking('tlsSocket', LACKING.split(/\s+/)),
});

module.exports = /** @type {any} */ (TLSSocket);

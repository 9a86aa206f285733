'use strict';

const EventEmitter = require('events');
const { outOfRange } = require('internal/errors');
const { IncomingMessage } = require('internal/http/incoming');
const { now } = require('internal/http/native');
const { uniqueHeadersOf } = require('internal/http/outgoing');
const ServerResponse = require('internal/http/response');
const { Session } = require('internal/http/session');
const STATUS_CODES = require('internal/http/status');
const { takeReadingOptions } = require('internal/http/wire');
const { inherit } = require('internal/inherit');
const NetServer = require('internal/net/server');
const { clearInterval, setInterval } = require('internal/timers/originals');
const { checkInteger, checkObject, checkType } = require('internal/validate');

const SETTINGS = Symbol('settings');
/** The interval that looks for requests that are overdue. */
const PATROL = Symbol('patrol');

const DURATIONS = {
  requestTimeout: 300_000,
  headersTimeout: 60_000,
  keepAliveTimeout: 5000,
  keepAliveTimeoutBuffer: 1000,
  connectionsCheckingInterval: 30_000,
};
const SWITCHES = { requireHostHeader: true, rejectNonStandardBodyWrites: false, optimizeEmptyRequests: false };

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [onRequest]
 * @returns {any}
 */
function Server(options, onRequest) {
  // `https` also calls this, on a server that inherits from that of `tls`.
  if (!(this instanceof NetServer)) return Reflect.construct(Server, [options, onRequest]);
  const server = /** @type {any} */ (this);
  if (typeof options === 'function') [options, onRequest] = [undefined, options];
  checkObject((options ??= {}), 'options');
  takeReadingOptions(server, options);
  for (const [name, usual] of Object.entries(DURATIONS)) {
    checkInteger((server[name] = options[name] === undefined ? usual : options[name]), name, 0);
  }
  if (server.requestTimeout < server.headersTimeout) {
    if (options.headersTimeout === undefined) server.headersTimeout = server.requestTimeout;
    else if (server.requestTimeout > 0) throw outOfRange('headersTimeout', '<= requestTimeout', options.headersTimeout);
  }
  for (const [name, usual] of Object.entries(SWITCHES)) {
    checkType((server[name] = options[name] ?? usual), `options.${name}`, 'boolean');
  }
  server.shouldUpgradeCallback = options.shouldUpgradeCallback ?? (() => server.listenerCount('upgrade') > 0);
  checkType(server.shouldUpgradeCallback, 'options.shouldUpgradeCallback', 'function');

  const { blockList, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay = true } = options;
  NetServer.call(server, { allowHalfOpen: true, blockList, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay });
  Object.assign(server, { httpAllowHalfOpen: false, timeout: 0, maxRequestsPerSocket: 0 });
  server[SETTINGS] = {
    IncomingMessage: options.IncomingMessage || IncomingMessage,
    ServerResponse: options.ServerResponse || ServerResponse,
    responseOptions: { highWaterMark: server.highWaterMark, rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites },
    uniqueHeaders: uniqueHeadersOf(options.uniqueHeaders),
    sessions: new Set(),
  };
  if (onRequest) server.on('request', onRequest);
  server.on('connection', serve).on('listening', startPatrol);
}

/**
 * @this {any}
 * @param {any} socket
 */
function serve(socket) {
  this[SETTINGS].sessions.add(new Session(this, this[SETTINGS], socket));
}

/** @this {any} */
function startPatrol() {
  const checkRequestDeadlines = () => {
    const time = now();
    for (const session of this[SETTINGS].sessions) session.checkDeadlines(time);
  };
  clearInterval(this[PATROL]);
  this[PATROL] = setInterval(checkRequestDeadlines, this.connectionsCheckingInterval).unref();
}

inherit(Server, NetServer, {
  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    this.closeIdleConnections();
    clearInterval(this[PATROL]);
    return NetServer.prototype.close.call(this, callback);
  },

  closeAllConnections() {
    for (const session of this[SETTINGS].sessions) session.socket.destroy();
  },

  closeIdleConnections() {
    for (const session of this[SETTINGS].sessions) if (session.isIdle) session.socket.destroy();
  },

  /** @type {(delay: number, callback?: Function) => any} */
  setTimeout(delay, callback) {
    this.timeout = delay;
    if (callback) this.on('timeout', callback);
    return this;
  },

  /** @type {(error: any, event: string, ...args: any[]) => void} */
  [EventEmitter.captureRejectionSymbol](error, event, ...args) {
    if (event !== 'request') return NetServer.prototype[EventEmitter.captureRejectionSymbol].call(this, error, event, ...args);
    const response = args[1];
    if (response.headersSent) return response.destroy();
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.statusCode = 500;
    response.end(STATUS_CODES[500]);
  },
});

module.exports = /** @type {any} */ (Server);

'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { AsyncLocalStorage } = require('internal/async_hooks/native');
const { channel } = require('internal/diagnostics_channel/channel');
const { abortError, coded } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { dial } = require('internal/http/agent');
const { headersSent } = require('internal/http/errors');
const { Exchange, IN_CONTEXT, withdraw } = require('internal/http/exchange');
const { OUTBOX, checkName, discard, seal } = require('internal/http/native');
const { ERROR, OutgoingMessage, uniqueHeadersOf, withSocket } = require('internal/http/outgoing');
const { agentOf, locate, parseArguments } = require('internal/http/target');
const { takeReadingOptions } = require('internal/http/wire');
const { inherit } = require('internal/inherit');
const { timeoutOf } = require('internal/net/channel');
const { checkSignal, checkType } = require('internal/validate');

const PATH = Symbol('path');
const UNFIT_FOR_PATH = /[^!-\xff]/;
/** These get neither a length nor chunks unless the program asks. */
const BODILESS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT'];

const creations = channel('http.client.request.created');

/**
 * @this {any}
 * @param {any} [input]
 * @param {any} [given]
 * @param {Function} [callback]
 */
function ClientRequest(input, given, callback) {
  const request = /** @type {any} */ (this);
  const [options, onResponse] = parseArguments(input, given, callback);
  OutgoingMessage.call(request, options);
  const agent = (request.agent = agentOf(options));
  request.path = options.path || '/';
  const { protocol, authority } = locate(options, agent);
  if (options.timeout !== undefined) request.timeout = timeoutOf(options.timeout, 'timeout');
  if (options.method != null) checkType(options.method, 'options.method', 'string');
  if (options.method) checkName(options.method, 'Method');
  request.method = options.method?.toUpperCase() || 'GET';
  takeReadingOptions(request, options);
  request.protocol = protocol;
  request.host = options.host;
  request.socketPath = options.socketPath;
  request.res = null;
  request.aborted = request.reusedSocket = false;
  request.useChunkedEncodingByDefault = !BODILESS.includes(request.method);
  // An agent with a limit keeps its sockets for the requests that wait.
  if (agent) request.shouldKeepAlive = Boolean(agent.keepAlive) || Number.isFinite(agent.maxSockets);
  request[IN_CONTEXT] = AsyncLocalStorage.snapshot();
  if (onResponse) request.once('response', onResponse);
  takeHeaders(request, options, authority);
  if (options.signal) follow(request, options.signal);

  // The socket may outlast the request, and so must not share its signal.
  options.signal = undefined;
  if (agent) {
    agent.addRequest(request, options);
  } else {
    request.shouldKeepAlive = false;
    const place = { ...options, path: options.socketPath };
    dial((done) => options.createConnection(place, done), (error, socket) => request.onSocket(socket, error));
  }
  if (creations.hasSubscribers) creations.publish({ request });
}

/** @type {(request: any, options: any, authority: string) => void} */
function takeHeaders(request, options, authority) {
  const { auth, headers, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (options.uniqueHeaders) request[OUTBOX].uniqueHeaders = uniqueHeadersOf(options.uniqueHeaders);
  if (!setDefaultHeaders) {
    for (const name of ['connection', 'content-length', 'transfer-encoding']) request.removeHeader(name);
  }
  if (Array.isArray(headers)) return seal(request, requestLine(request), headers);
  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
  if (setHost && !request.getHeader('host')) request.setHeader('Host', authority);
  if (auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  }
  if (request.getHeader('expect')) request._implicitHeader();
}

/** @param {any} request */
function requestLine({ method, path }) {
  checkName(method, 'Method');
  return `${method} ${path} HTTP/1.1`;
}

/** @type {(request: any, signal: AbortSignal) => void} */
function follow(request, signal) {
  checkSignal(signal, 'signal');
  const abort = () => request.destroy(abortError(signal.reason));
  if (signal.aborted) abort();
  else request.once('close', onAbort(signal, abort));
}

/** @type {(request: any, act: (socket: any) => void) => void} */
function onceConnected(request, act) {
  withSocket(request, (socket) => (socket.connecting ? socket.once('connect', () => act(socket)) : act(socket)));
}

inherit(ClientRequest, OutgoingMessage, {
  _implicitHeader() {
    if (this._header) throw headersSent('render');
    seal(this, requestLine(this));
  },

  /**
   * Agents call this with the socket to use, or with why there is none.
   * @type {(socket: any, error?: any) => void}
   */
  onSocket(socket, error) {
    if (error || !socket) process.nextTick(withdraw, this, error);
    else Exchange.schedule(this, socket);
  },

  /** @param {any} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[ERROR] = error;
    if (this.res) discard(this.res);
    this.socket?.destroy(error);
    return this;
  },

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  /** @type {(delay: number, callback?: () => void) => any} */
  setTimeout(delay, callback) {
    if (this.res?.readableEnded || this.destroyed) return this;
    delay = timeoutOf(delay, 'msecs');
    if (callback) this.once('timeout', callback);
    withSocket(this, () => this[OUTBOX].carrier?.relayTimeout());
    onceConnected(this, (socket) => socket.setTimeout(delay));
    return this;
  },

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  /** @param {boolean} [noDelay] */
  setNoDelay(noDelay) {
    onceConnected(this, (socket) => socket.setNoDelay(noDelay));
  },

  /** @type {(enable?: boolean, initialDelay?: number) => void} */
  setSocketKeepAlive(enable, initialDelay) {
    onceConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  },

  get path() {
    return this[PATH];
  },

  set path(given) {
    const path = String(given);
    if (UNFIT_FOR_PATH.test(path)) throw coded(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
    this[PATH] = path;
  },
});

module.exports = /** @type {any} */ (ClientRequest);

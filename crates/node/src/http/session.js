'use strict';

const { channel } = require('internal/diagnostics_channel/channel');
const { coded } = require('internal/errors');
const { cutOff } = require('internal/http/incoming');
const { OUTBOX, close, drain } = require('internal/http/native');
const STATUS_CODES = require('internal/http/status');
const { Wire } = require('internal/http/wire');
const { CHANNEL } = require('internal/net/channel');
const spans = require('internal/perf_hooks/spans');

/**
 * What a server's options say, beyond the properties that programs may change.
 * @typedef {object} Settings
 * @property {any} IncomingMessage
 * @property {any} ServerResponse
 * @property {object} responseOptions
 * @property {string[] | undefined} uniqueHeaders
 * @property {Set<Session>} sessions
 */

/** Publishes the performance entry of a response, if an observer wants one. */
const END_SPAN = Symbol('end span');
/** The status that answers each error, where that is not 400. */
const REFUSALS = new Map([
  ['ERR_HTTP_REQUEST_TIMEOUT', 408],
  ['HPE_CHUNK_EXTENSIONS_OVERFLOW', 413],
  ['HPE_HEADER_OVERFLOW', 431],
]);

const requestStarts = channel('http.server.request.start');
const responseFinishes = channel('http.server.response.finish');

/** A server's side of one connection. An ordinary request takes its way through `session.rs`. */
class Session extends Wire {
  served = 0;
  hasFailed = false;

  /**
   * @param {any} server
   * @param {Settings} settings
   * @param {any} socket
   */
  constructor(server, settings, socket) {
    super(socket, server, settings.IncomingMessage, settings);
    this.settings = settings;
    this.carryOn = () => this.decode();
    socket.server ??= server;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    this.listen('timeout', () => this.onTimeout());
    this.listen('error', (/** @type {any} */ error) => this.onSocketError(error));
    this.listen('drain', () => this.responses.slice(0, 1).forEach((response) => drain(response)));
    this.listen('end', () => this.onPeerEnd());
    this.listen('close', () => this.onClose());
    this.listen('data', this.receive.bind(this));
    if (socket.isPaused?.()) socket.resume();
  }

  get isIdle() {
    if (this.message !== null || this.hasUnread) return false;
    return this.responses.every((response) => response.finished && response.writableLength === 0);
  }

  /** @type {(request: any, response: any) => void} */
  announce(request, response) {
    if (spans.begin) response[END_SPAN] = spans.begin('http', 'HttpRequest');
    if (requestStarts.hasSubscribers) requestStarts.publish({ request, response, socket: this.socket, server: this.owner });
  }

  /** @param {any} response Now that all of it is out. */
  conclude(response) {
    const { req: request } = response;
    if (responseFinishes.hasSubscribers) responseFinishes.publish({ request, response, socket: this.socket, server: this.owner });
    response[END_SPAN]?.({
      req: { method: request.method, url: request.url, headers: request.headers },
      res: { statusCode: response.statusCode, statusMessage: response.statusMessage, headers: response.getHeaders() },
    });
  }

  /** @param {any} request One with no body, under `optimizeEmptyRequests`. */
  skipBody(request) {
    Object.assign(request._readableState, { ended: true, endEmitted: true, destroyed: true, closed: true });
  }

  /**
   * Says whether a request is answered without a 'request' event.
   * @type {(request: any, response: any, hasHost: boolean, expects: boolean) => unknown}
   */
  intercept(request, response, hasHost, expects) {
    const { owner: server } = this;
    const quota = server.maxRequestsPerSocket;
    if (!hasHost && server.requireHostHeader) return refuseWith(response.writeHead(400, ['Connection', 'close']));
    if (quota > 0 && ++this.served >= quota) {
      response[OUTBOX].exhausts = true;
      if (this.served > quota) {
        server.emit('dropRequest', request, this.socket);
        return refuseWith(response.writeHead(503));
      }
    }
    if (!expects) return false;
    if (!/\b100-continue\b/i.test(request.headers.expect)) {
      return server.emit('checkExpectation', request, response) || refuseWith(response.writeHead(417));
    }
    response[OUTBOX].owesContinue = true;
    if (server.emit('checkContinue', request, response)) return true;
    response.writeContinue();
    return false;
  }

  /** Says whether to go on. As in Node, ticks and microtasks run after each piece that comes straight from a socket. */
  afterBody() {
    // Nobody can read the body of an upgrade until all of it is here.
    if (this.isFull && this.message?.upgrade) this.refuse(413);
    return !this.socket[CHANNEL]?.afterCheckpoint(this.carryOn);
  }

  /** @param {any} request */
  onUpgrade(request) {
    const { owner: server, responses, socket } = this;
    const head = this.surrender();
    this.settings.sessions.delete(this);
    delete socket.setEncoding;
    if (responses.length > 0) socket.once('close', () => this.onClose());
    if (!server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, head)) socket.destroy();
  }

  onTimeout() {
    const { socket } = this;
    const listeners = [this.message, this.responses[0], this.owner].filter((each) => each?.emit('timeout', socket));
    if (listeners.length === 0) socket.destroy();
  }

  /**
   * Fails the connection if its request is taking too long to arrive.
   * @param {number} time
   */
  checkDeadlines(time) {
    const since = this.waitsSince;
    if (since === null) return;
    const { headersTimeout, requestTimeout } = this.owner;
    const limit = Math.min((this.message === null && headersTimeout) || Infinity, requestTimeout || Infinity);
    if (time - since <= limit) return;
    this.liftDeadline();
    this.fail(coded(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
  }

  onPeerEnd() {
    if (!this.hasFailed) {
      this.receiveEnd();
      if (this.hasFailed || this.isStopped) return;
    }
    const last = this.responses.at(-1);
    if (last && this.owner.httpAllowHalfOpen) last[OUTBOX].isLast = true;
    else this.socket.end();
  }

  /** @param {any} error */
  onFault(error) {
    this.fail(error);
    // A listener that keeps the connection hears of the fault again with each read.
    this.isStopped = this.socket.destroyed;
  }

  /** @param {any} error */
  onSocketError(error) {
    if (!this.hasFailed) this.fail(error);
  }

  /** @param {any} error */
  fail(error) {
    this.hasFailed = true;
    if (!this.owner.emit('clientError', error, this.socket)) this.refuse(REFUSALS.get(error.code) ?? 400, error);
  }

  /** @type {(status: number, error?: Error) => void} */
  refuse(status, error) {
    const { socket } = this;
    if (socket.writable && !this.responses[0]?.[OUTBOX].isHeadSent) {
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    this.isStopped = true;
    socket.destroy(error);
  }

  onClose() {
    const responses = this.takeResponses();
    this.isStopped = true;
    this.settings.sessions.delete(this);
    for (const response of responses) cutOff(response.req);
    for (const response of responses) close(response);
  }
}

/**
 * A program's own `end` may give anything.
 * @param {any} response
 */
function refuseWith(response) {
  response.end();
  return true;
}

function refuseEncoding() {
  throw coded(Error, 'ERR_HTTP_SOCKET_ENCODING', 'Changing the socket encoding is not allowed per RFC7230 Section 3.');
}

module.exports = { Session };

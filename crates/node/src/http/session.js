'use strict';

const process = require('process');
const { channel } = require('internal/diagnostics_channel/channel');
const { coded } = require('internal/errors');
const { cutOff, discard } = require('internal/http/incoming');
const { now } = require('internal/http/native');
const { OUTBOX } = require('internal/http/outbox');
const STATUS_CODES = require('internal/http/status');
const { EXPECTS, HAS_BODY, HAS_HOST, PERSISTS, Wire } = require('internal/http/wire');
const { CHANNEL } = require('internal/net/channel');
const spans = require('internal/perf_hooks/spans');

/**
 * What a server's options say, beyond the properties that programs may change.
 * @typedef {object} Settings
 * @property {any} IncomingMessage
 * @property {any} ServerResponse
 * @property {string[] | undefined} uniqueHeaders
 * @property {Set<Session>} sessions
 */

/** A connection is not read while so many of its requests are unanswered. */
const PIPELINE_DEPTH = 128;
/** The status that answers each error, where that is not 400. */
const REFUSALS = new Map([
  ['ERR_HTTP_REQUEST_TIMEOUT', 408],
  ['HPE_CHUNK_EXTENSIONS_OVERFLOW', 413],
  ['HPE_HEADER_OVERFLOW', 431],
]);

const requestStarts = channel('http.server.request.start');
const responseFinishes = channel('http.server.response.finish');

/** A server's side of one connection: it emits the requests, and has their responses go out in order. */
class Session extends Wire {
  /** @type {any[]} Those not yet sent. The first has the socket. */
  responses = [];
  served = 0;
  /** @type {number | null} When the request that is not all here began. */
  begunAt = null;
  /** Whether the socket's timeout is the one between requests. */
  isLingering = false;
  hasFailed = false;

  /**
   * @param {any} server
   * @param {Settings} settings
   * @param {any} socket
   */
  constructor(server, settings, socket) {
    super(socket, server);
    this.settings = settings;
    /** @type {number | null} When the connection opened, until its first request is in. */
    this.openedAt = now();
    this.carryOn = () => this.decode();
    socket.server ??= server;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    this.listen('timeout', () => this.onTimeout());
    this.listen('error', (/** @type {any} */ error) => this.onSocketError(error));
    this.listen('drain', () => this.responses[0]?.[OUTBOX].drain());
    this.listen('end', () => this.onPeerEnd());
    this.listen('close', () => this.onClose());
    this.listen('data', (/** @type {Buffer} */ chunk) => this.receive(chunk));
    if (socket.isPaused?.()) socket.resume();
  }

  get isMidRequest() {
    return this.message !== null || this.decoder.hasUnread();
  }

  get isIdle() {
    if (this.isMidRequest) return false;
    return this.responses.every((response) => response.finished && response.writableLength === 0);
  }

  /** A request that arrives whole costs no reading of the clock. */
  decode() {
    super.decode();
    if (this.isMidRequest) this.begunAt ??= now();
  }

  createMessage() {
    return new this.settings.IncomingMessage(this.socket);
  }

  /** @type {(request: any, facts: number) => void} */
  onHead(request, facts) {
    const { owner: server, responses, settings, socket } = this;
    if (this.isLingering) {
      this.isLingering = false;
      socket.setTimeout(server.timeout || 0);
    }
    request.upgrade &&= request.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request));
    if (request.upgrade) return;

    const { highWaterMark, rejectNonStandardBodyWrites } = server;
    const response = new settings.ServerResponse(request, { highWaterMark, rejectNonStandardBodyWrites });
    const outbox = response[OUTBOX];
    outbox.carrier = this;
    if (settings.uniqueHeaders) outbox.uniqueHeaders = settings.uniqueHeaders;
    response.shouldKeepAlive = (facts & PERSISTS) !== 0;
    const { keepAliveTimeout, maxRequestsPerSocket: quota } = server;
    if (keepAliveTimeout) {
      outbox.keepAliveHint = `timeout=${Math.floor(keepAliveTimeout / 1000)}${quota > 0 ? `, max=${quota}` : ''}`;
    }
    if (spans.begin) outbox.endSpan = spans.begin('http', 'HttpRequest');
    if (requestStarts.hasSubscribers) requestStarts.publish({ request, response, socket, server });
    if (server.optimizeEmptyRequests && !(facts & HAS_BODY)) {
      Object.assign(request._readableState, { ended: true, endEmitted: true, destroyed: true, closed: true });
    }

    if (responses.push(response) === 1) {
      this.giveTurn(response);
    } else if (responses.length >= PIPELINE_DEPTH || socket.writableNeedDrain) {
      this.isHeld = true;
      this.regulate();
    }
    this.dispatch(request, response, facts);
  }

  /** @param {any} response */
  giveTurn(response) {
    this.show(response.req.method, response.req.url, 'being answered');
    response.assignSocket(this.socket);
  }

  /**
   * Emits a request, unless the server answers it by itself.
   * @type {(request: any, response: any, facts: number) => void}
   */
  dispatch(request, response, facts) {
    const { owner: server } = this;
    const quota = server.maxRequestsPerSocket;
    if (request.httpVersionMinor === 0) return void server.emit('request', request, response);
    if (!(facts & HAS_HOST) && server.requireHostHeader) return response.writeHead(400, ['Connection', 'close']).end();
    if (quota > 0 && ++this.served >= quota) {
      response[OUTBOX].exhausts = true;
      if (this.served > quota) {
        server.emit('dropRequest', request, this.socket);
        return response.writeHead(503).end();
      }
    }
    if (facts & EXPECTS) {
      if (!/\b100-continue\b/i.test(request.headers.expect)) {
        return server.emit('checkExpectation', request, response) || response.writeHead(417).end();
      }
      response[OUTBOX].owesContinue = true;
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
    }
    server.emit('request', request, response);
  }

  /**
   * As in Node, ticks and microtasks run after each piece of a body that comes straight from a socket.
   * @param {Buffer} chunk
   */
  onBody(chunk) {
    super.onBody(chunk);
    // Nobody can read the body of an upgrade until all of it is here.
    if (this.isFull && this.message?.upgrade) this.refuse(413);
    return !this.socket[CHANNEL]?.afterCheckpoint(this.carryOn);
  }

  /** @param {any} request */
  onMessageEnd(request) {
    this.begunAt = this.openedAt = null;
    if (!request.upgrade) return;
    const { owner: server, responses, socket } = this;
    const head = this.surrender();
    this.settings.sessions.delete(this);
    delete socket.setEncoding;
    if (responses.length > 0) socket.once('close', () => this.onClose());
    if (!server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, head)) socket.destroy();
  }

  /** @param {any} response The first, now that all of it is out. */
  onSent(response) {
    const { owner: server, responses, socket } = this;
    if (responses[0] !== response) return;
    const { req: request, [OUTBOX]: outbox } = responses.shift();
    if (responseFinishes.hasSubscribers) responseFinishes.publish({ request, response, socket, server });
    outbox.endSpan?.({
      req: { method: request.method, url: request.url, headers: request.headers },
      res: { statusCode: response.statusCode, statusMessage: response.statusMessage, headers: response.getHeaders() },
    });
    if (request.readableFlowing !== true && !request.readableDidRead) discard(request);
    response.detachSocket(socket);
    this.show();
    process.nextTick(close, outbox);
    if (this.isHeld && responses.length <= 1) {
      this.isHeld = false;
      this.regulate();
    }
    if (outbox.isLast) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (responses.length > 0) {
      this.giveTurn(responses[0]);
    } else if (server.keepAliveTimeout && socket.setTimeout && !this.isStopped) {
      // The margin lets a client that heeds the hint give up first.
      socket.setTimeout(server.keepAliveTimeout + server.keepAliveTimeoutBuffer);
      this.isLingering = true;
    }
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
    const since = this.begunAt ?? this.openedAt;
    if (since === null) return;
    const { headersTimeout, requestTimeout } = this.owner;
    const limit = Math.min((this.message === null && headersTimeout) || Infinity, requestTimeout || Infinity);
    if (time - since <= limit) return;
    this.begunAt = this.openedAt = null;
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
    const responses = this.responses.splice(0);
    this.isStopped = true;
    this.settings.sessions.delete(this);
    for (const response of responses) cutOff(response.req);
    for (const response of responses) response[OUTBOX].close();
  }
}

/** @param {any} outbox */
function close(outbox) {
  outbox.close();
}

function refuseEncoding() {
  throw coded(Error, 'ERR_HTTP_SOCKET_ENCODING', 'Changing the socket encoding is not allowed per RFC7230 Section 3.');
}

module.exports = { Session };

'use strict';

const process = require('process');
const { channel } = require('internal/diagnostics_channel/channel');
const { connectionReset } = require('internal/http/errors');
const { IncomingMessage, cutOff } = require('internal/http/incoming');
const { OUTBOX, close, discard, drain, open } = require('internal/http/native');
const { Wire } = require('internal/http/wire');
const spans = require('internal/perf_hooks/spans');

/** Calls a function in the async context that a request was made in, which is not that of a reused socket. */
const IN_CONTEXT = Symbol('in context');

const starts = channel('http.client.request.start');
const failures = channel('http.client.request.error');
const responses = channel('http.client.response.finish');

/** @type {(request: any) => string} */
const urlOf = (request) => `${request.protocol}//${request.getHeader('host') ?? request.host}${request.path}`;

/** @type {(request: any, error: unknown) => void} */
function report(request, error) {
  if (failures.hasSubscribers) failures.publish({ request, error });
  request.emit('error', error);
}

/**
 * Ends a request that never used a socket.
 * @type {(request: any, cause?: unknown) => void}
 */
function withdraw(request, cause) {
  const error = cause || request.errored || (!request.aborted && connectionReset('socket hang up'));
  request.destroyed = true;
  if (error) report(request, error);
  close(request);
}

/** A client's use of a socket for one request and its response. */
class Exchange extends Wire {
  hasFailed = false;
  isReleased = false;
  /** @type {(() => void) | undefined} */
  timeoutRelay = undefined;
  /** @type {((detail: object) => void) | undefined} Publishes its performance entry, if an observer wants one. */
  endSpan = undefined;

  /**
   * @param {any} request
   * @param {any} socket
   */
  constructor(request, socket) {
    super(socket, request, IncomingMessage, String(request.method));
    this.handle('error', this.onError);
  }

  /**
   * Starts one in a tick, so that the program can set the request up, or destroy it.
   * @type {(request: any, socket: any) => void}
   */
  static schedule(request, socket) {
    /** @type {unknown} */
    let early;
    const keep = (/** @type {unknown} */ error) => (early ??= error);
    socket.on('error', keep);
    process.nextTick(request[IN_CONTEXT], () => {
      socket.removeListener('error', keep);
      const exchange = new Exchange(request, socket);
      if (request.destroyed) return exchange.decline();
      exchange.start();
      if (early) exchange.onError(early);
    });
  }

  /** @type {(event: string, method: (value: any) => void) => void} */
  handle(event, method) {
    const inContext = this.owner[IN_CONTEXT];
    this.listen(event, (/** @type {any} */ value) => inContext.call(this, method, value));
  }

  /** Gives the socket back unused. */
  decline() {
    const { owner: request, socket } = this;
    this.isReleased = true;
    if (request.agent && !socket.destroyed) {
      this.unlisten();
      socket._httpMessage = request;
      socket.emit('free');
      withdraw(request);
    } else {
      socket.destroy(request.errored);
      require('internal/stream/finished')(socket, () => withdraw(request, socket.errored));
    }
  }

  start() {
    const { owner: request, socket } = this;
    request.socket = socket;
    socket._httpMessage = request;
    request[OUTBOX].carrier = this;
    this.endSpan = spans.begin?.('http', 'HttpClient');
    this.handle('drain', () => drain(request));
    this.handle('end', this.onPeerEnd);
    this.handle('close', this.onClose);
    this.handle('data', this.receive);
    if (request.timeout !== undefined || request.agent?.options?.timeout) this.relayTimeout();
    this.show(request.method, request.path, 'awaiting the response');
    request.emit('socket', socket);
    open(request);
  }

  /** Has the request hear of the socket's next timeout. */
  relayTimeout() {
    if (this.timeoutRelay) return;
    this.timeoutRelay = () => this.owner[IN_CONTEXT](() => this.owner.emit('timeout'));
    this.socket.once('timeout', this.timeoutRelay);
  }

  /** @param {string[]} [events] */
  unlisten(events) {
    super.unlisten(events);
    if (this.timeoutRelay) this.socket.removeListener('timeout', this.timeoutRelay);
  }

  /** @type {(response: any, persists: boolean) => void} */
  onHead(response, persists) {
    const { owner: request } = this;
    const { statusCode } = response;
    // An answer that nobody asked for must never reach the socket's next user.
    if (request.res) return this.hangUp();
    if (statusCode >= 100 && statusCode < 200 && statusCode !== 101) {
      if (statusCode === 100) request.emit('continue');
      const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
      request.emit('information', { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders });
      return;
    }
    request.res = response;
    if (response.upgrade) return;
    response.req = request;
    this.show(request.method, request.path, 'reading the response');
    if (!persists) request.shouldKeepAlive = false;
    if (responses.hasSubscribers) responses.publish({ request, response });
    this.endSpan?.({
      req: { method: request.method, url: urlOf(request), headers: request.getHeaders() },
      res: { statusCode, statusMessage: response.statusMessage, headers: response.headers },
    });
    response.on('end', () => this.settle());
    this.handle('timeout', () => response.emit('timeout'));
    if (request.destroyed || !request.emit('response', response)) discard(response);
  }

  /** @param {any} response */
  onUpgrade(response) {
    const { owner: request, socket } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) return this.hangUp();
    const head = this.surrender();
    socket.emit('agentRemove');
    socket._httpMessage = null;
    request.emit(event, response, socket, head);
    close(request);
  }

  onSent() {
    if (starts.hasSubscribers) starts.publish({ request: this.owner });
    if (this.owner.res?.readableEnded && this.owner.shouldKeepAlive) this.settle();
  }

  /** Once the response is read, closes the socket, or frees it if the request is out too. */
  settle() {
    const { owner: request, socket } = this;
    if (this.isReleased || request.closed) return;
    // Part of another response would be taken for the start of the next.
    if (!request.shouldKeepAlive || this.hasUnread) {
      if (socket.writable) (socket.destroySoon ?? socket.end).call(socket);
      return;
    }
    if (!request.writableFinished) return;
    this.isReleased = request.destroyed = true;
    this.unlisten(['data', 'end', 'close', 'drain', 'timeout']);
    this.show();
    request.res.socket = null;
    process.nextTick(() => {
      close(request);
      if (!socket.destroyed) this.unlisten(['error']);
      socket.emit('free');
    });
  }

  hangUp() {
    this.isStopped = true;
    this.socket.destroy();
  }

  /** @param {unknown} error */
  fail(error) {
    this.hasFailed = true;
    report(this.owner, error);
  }

  /** @param {any} error */
  onFault(error) {
    this.hangUp();
    // The close tells of a message that is cut short.
    if (error.code === 'HPE_INVALID_EOF_STATE') return;
    this.unlisten(['data', 'end']);
    this.fail(error);
  }

  /** @param {unknown} error */
  onError(error) {
    if (this.isReleased) return;
    this.fail(error);
    this.hangUp();
  }

  failIfUnanswered() {
    if (!this.owner.res && !this.hasFailed) this.fail(connectionReset('socket hang up'));
  }

  onPeerEnd() {
    this.receiveEnd();
    this.failIfUnanswered();
    this.socket.destroy();
  }

  onClose() {
    const { owner: request } = this;
    this.isStopped = request.destroyed = true;
    if (request.res?.complete === false) cutOff(request.res);
    this.failIfUnanswered();
    close(request);
  }
}

module.exports = { Exchange, IN_CONTEXT, withdraw };

'use strict';

const { Buffer } = require('buffer');
const { joined } = require('internal/buffer/blob');
const { onAbort } = require('internal/event_target/native');
const { Body } = require('internal/fetch/body');
const { Download } = require('internal/fetch/download');
const { causeOf, faults } = require('internal/fetch/faults');
const { framingOf, headOf } = require('internal/fetch/head');
const { Fields } = require('internal/fetch/headers');
const poolFor = require('internal/fetch/pool');
const { BODILESS } = require('internal/fetch/response');
const { seal } = require('internal/http/native');
const ClientRequest = require('internal/http/request');
const { clearTimeout, setTimeout } = require('internal/timers/originals');

/** @typedef {InstanceType<typeof import('internal/web_streams/source').Source>} Source */

const CONNECT_TIMEOUT = 10_000;
/** For the head of the response, and then between the pieces of its body. */
const SILENCE_TIMEOUT = 300_000;

/** One request over HTTP, up to the last byte of its response. */
class Exchange {
  /** @type {PromiseWithResolvers<import('internal/fetch/response').Answer>} */
  #head = Promise.withResolvers();
  answer = this.#head.promise;
  #plan;
  #request;
  #headers;
  /** @type {InstanceType<typeof Download> | undefined} */
  #download;
  /** @type {Source | undefined} */
  #upload;
  /** @type {any} */
  #timer;

  /** @param {import('internal/fetch/request').Plan} plan */
  constructor(plan) {
    const { body, leader, url, settings: { method } } = plan;
    const { headers, length } = headOf(plan);
    const bytes = body?.parts?.length === 1 ? body.parts[0] : body?.parts && joined(body.parts);
    if (bytes && bytes.length !== length) throw faults.length();
    const path = url.href.slice(url.origin.length).split('#', 1)[0];
    const request = new ClientRequest({ agent: poolFor(url), protocol: url.protocol, path, setHost: false, method });
    request.useChunkedEncodingByDefault = false;
    this.#headers = headers;
    this.#plan = plan;
    this.#request = request;
    const forgetSignal = leader && onAbort(leader, () => this.#fail(leader.reason));
    request.on('socket', (/** @type {any} */ socket) => this.#onSocket(socket));
    request.on('response', (/** @type {any} */ message) => this.#onResponse(message));
    request.on('upgrade', (/** @type {any} */ _, /** @type {any} */ socket) => (socket.destroy(), this.#fail(faults.upgrade())));
    // A whole response stands, whatever becomes of its connection.
    request.on('error', (/** @type {unknown} */ error) => request.res?.complete || this.#fail(causeOf(error)));
    request.on('close', () => {
      clearTimeout(this.#timer);
      this.#stopUpload(undefined);
      forgetSignal?.();
    });
    this.#upload = bytes ? undefined : body?.claim();
    if (this.#upload) this.#send(this.#upload, length).catch((error) => this.#fail(error));
    else this.#frame(length).end(bytes);
  }

  /**
   * The request, with its head fixed. The method keeps its case, which `http` would not let it.
   * @param {number | undefined} length
   */
  #frame(length) {
    const [request, { method }] = [this.#request, this.#plan.settings];
    if (!request.headersSent) seal(request, `${method} ${request.path} HTTP/1.1`, this.#headers.concat(framingOf(method, length)));
    return request;
  }

  /** @type {(source: Source, length: number | undefined) => Promise<void>} */
  async #send(source, length) {
    let sent = 0;
    for (let step; !(step = await source.next()).done; ) {
      sent += Buffer.byteLength(step.value);
      if (sent > (length ?? Infinity)) throw faults.length();
      if (!this.#frame(length).write(step.value)) await new Promise((resolve) => this.#request.once('drain', resolve));
      this.#timer?.refresh();
    }
    if (this.#request.destroyed) return;
    if (sent < (length ?? 0)) throw faults.length();
    this.#frame(sent).end();
  }

  /** @param {unknown} reason */
  #stopUpload(reason) {
    this.#upload?.cancel(reason).catch(() => {});
  }

  /** @type {(limit: number, expire: () => void) => void} */
  #allow(limit, expire) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(expire, limit).unref();
  }

  /** @param {any} socket */
  #onSocket(socket) {
    const awaitAnswer = () => this.#allow(SILENCE_TIMEOUT, () => this.#onSilence());
    if (!socket.connecting) return awaitAnswer();
    const address = `${this.#plan.url.hostname}:${this.#request.agent.port}`;
    this.#allow(CONNECT_TIMEOUT, () => this.#fail(faults.connectTimeout(address, CONNECT_TIMEOUT)));
    socket.once(socket.encrypted ? 'secureConnect' : 'connect', awaitAnswer);
  }

  #onSilence() {
    if (!this.#download) this.#fail(faults.headersTimeout());
    // A reader that takes its time is no fault of the server's.
    else if (this.#request.res.isPaused()) this.#timer.refresh();
    else this.#fail(faults.bodyTimeout());
  }

  /** @param {any} message */
  #onResponse(message) {
    const { rawHeaders, statusCode: status, statusMessage: statusText } = message;
    const fields = new Fields(rawHeaders);
    const hasBody = this.#request.method !== 'HEAD' && !BODILESS.includes(status);
    message.on('error', (/** @type {unknown} */ error) => this.#fail(causeOf(error)));
    try {
      if (status === 407) throw new Error('a proxy asks for authentication');
      const codings = hasBody ? fields.get('content-encoding') : null;
      const content = codings ? require('internal/fetch/decoding')(message, codings) : message;
      this.#download = new Download(content, this.#plan.leader, () => this.#request.destroy());
    } catch (error) {
      return this.#fail(error);
    }
    this.#timer.refresh();
    message.on('data', () => this.#timer.refresh());
    this.#head.resolve({ status, statusText, fields, body: hasBody ? new Body({ download: this.#download }) : null });
  }

  /** Nobody will read the body. One that has all come leaves the connection fit for another request. */
  dismiss() {
    if (this.#request.res.complete) this.#download?.all().catch(() => {});
    else this.#request.destroy();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#head.reject(error);
    this.#download?.fail(error);
    this.#stopUpload(error);
    this.#request.destroy();
  }
}

module.exports = Exchange;

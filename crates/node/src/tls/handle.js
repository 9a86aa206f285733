'use strict';

const { Buffer } = require('buffer');
const { CHANNEL, bytesOf } = require('internal/net/channel');
const { errnoOf, systemError } = require('internal/net/errors');
const { setImmediate } = require('internal/timers/originals');
const native = require('internal/tls/native');

/** @typedef {import('internal/net/native').Done} Done */
/**
 * The decisions of one end of a handshake.
 * @typedef {object} Role
 * @property {() => native.Session} open
 * @property {(hello: native.Hello, answer: (settings: native.Settings) => void) => void} [greet] A server's.
 * @property {(agreement?: native.Agreement) => void} judge Destroys the socket if its peer is not to be trusted.
 * @property {() => void} announce
 * @property {() => Error} hangUp The error if the peer leaves first.
 */

const NOTHING = Buffer.alloc(0);

/** @type {(fault: native.Fault) => Error} */
const errorOf = ({ code, message }) => Object.assign(new Error(message), { code });

/**
 * Gives `take` all that a stream reads, and null at its end. Its result starts and stops the flow.
 * @type {(stream: any, take: (chunk: Buffer | null) => void) => (flows: boolean) => void}
 */
function tap(stream, take) {
  if (!stream[CHANNEL]) {
    stream.on('data', take).on('end', () => take(null));
    return (flows) => (flows ? stream.resume() : stream.pause());
  }
  // A socket that spoke in the clear may have listeners and an encoding, which records must not reach.
  for (let chunk; stream.readableLength > 0 && (chunk = stream.read()) !== null; ) take(chunk);
  if (stream._readableState.ended) take(null);
  stream.push = (/** @type {Buffer | null} */ chunk) => (take(chunk), true);
  return (flows) => stream[CHANNEL].setReading(flows);
}

/**
 * What a `TLSSocket` has in place of a socket's native handle: the same methods, over any duplex
 * stream. Data passes neither way until the role has judged the peer.
 */
class SecureHandle {
  /** @type {native.Session | undefined} A private connection has none. */
  #session;
  /** @type {(Buffer | null)[] | null} What was read before `start`. */
  #early = [];
  /** @type {Buffer | undefined} A write that came before the peer was judged. */
  #held;
  /** @type {(() => void) | undefined} What waits for that write, or else for that judgement. */
  #waiting;
  #isOpen = false;
  #hasEnded = false;
  #isShutting = false;
  #isReading = false;
  #socket;
  #transport;
  #role;
  #setFlow;

  /**
   * @param {any} socket
   * @param {any} transport
   * @param {Role} role
   */
  constructor(socket, transport, role) {
    this.#socket = socket;
    this.#transport = transport;
    this.#role = role;
    this.#setFlow = tap(transport, (chunk) => this.#take(chunk));
    transport.on('error', (/** @type {any} */ error) => {
      // A peer that has gone needs no goodbye.
      if (!this.#isShutting || error.syscall !== 'write') socket.destroy(error);
    });
    transport.on('close', () => {
      if (!this.#isOpen) socket.destroy(role.hangUp());
      else if (!this.#hasEnded || !this.#isShutting) socket.destroy();
    });
  }

  /** Begins the handshake, once the transport is connected. */
  start() {
    const early = this.#early ?? [];
    this.#early = null;
    if (this.#socket.destroyed) return void this.#transport.destroy();
    if (this.#transport.destroyed) return void this.#socket.destroy(this.#role.hangUp());
    this.#setFlow(true);
    if (this.isPrivate()) {
      this.#role.judge();
      this.#open();
    } else {
      this.#session = this.#role.open();
      this.#take(NOTHING);
    }
    for (const chunk of early) this.#take(chunk);
  }

  /** @param {Buffer | null} chunk */
  #take(chunk) {
    if (this.#early) this.#early.push(chunk);
    else if (chunk !== null && this.#session) this.#follow(native.receive(this.#session, chunk));
    else if (this.#isOpen) this.#deliver(chunk);
    else this.#socket.destroy(this.#role.hangUp());
  }

  /** @param {native.News} news */
  #follow({ outgoing, plain, hello, isAgreed, ended, fault }) {
    const session = /** @type {native.Session} */ (this.#session);
    const opens = isAgreed && !this.#isOpen;
    // A peer that is turned down does not get the end of the handshake.
    if (opens) this.#role.judge(native.agreement(session));
    if (this.#socket.destroyed) return;
    if (outgoing && this.#transport.writable) this.#transport.write(outgoing);
    if (hello) this.#greet(session, hello);
    if (opens) this.#open();
    if (plain && this.#isOpen) this.#deliver(plain);
    if (fault) this.#socket.destroy(this.#held ? failedWrite(fault) : errorOf(fault));
    else if (ended) this.#take(null);
  }

  /** @type {(session: native.Session, hello: native.Hello) => void} */
  #greet(session, hello) {
    // The answer may take a while, and what comes meanwhile must not pile up.
    this.#setFlow(false);
    this.#role.greet?.(hello, (settings) => {
      this.#setFlow(true);
      this.#follow(native.accept(session, settings));
    });
  }

  #open() {
    if (this.#socket.destroyed) return;
    const [held, waiting] = [this.#held, this.#waiting];
    this.#held = this.#waiting = undefined;
    this.#isOpen = true;
    // A listener may still turn the peer down, so what was written before goes out after it.
    this.#role.announce();
    if (this.#socket.destroyed) return;
    if (held) this.write(held);
    waiting?.();
    this.#socket.read(0);
  }

  /** @param {Buffer | null} chunk */
  #deliver(chunk) {
    if (this.#hasEnded || this.#socket.destroyed) return;
    this.#hasEnded = chunk === null;
    this.#socket[CHANNEL].receive(0, chunk);
    if (!this.#isReading) this.#setFlow(false);
  }

  /** @param {boolean} reading */
  setReading(reading) {
    this.#isReading = reading;
    if (this.#isOpen) this.#setFlow(reading);
  }

  /** @param {import('internal/net/native').Bytes} given */
  write(given) {
    if (given.length === 0) return 0;
    const bytes = bytesOf(given, 'latin1');
    if (this.#isOpen) this.#transport.write(this.#session ? native.seal(this.#session, bytes) : bytes);
    else this.#held = bytes;
    return this.unsent();
  }

  unsent() {
    return this.#held?.length ?? this.#transport.writableLength;
  }

  /**
   * If the transport fails, that destroys the socket, which cancels the write.
   * @param {Done} done
   */
  awaitFlush(done) {
    if (this.#isOpen) this.#transport.write(NOTHING, (/** @type {unknown} */ error) => error || done(0));
    else this.#waiting = () => this.awaitFlush(done);
  }

  /** @param {Done} done */
  shutDown(done) {
    if (!this.#isOpen) return void (this.#waiting = () => this.shutDown(done));
    this.#isShutting = true;
    if (this.#session && this.#transport.writable) this.#transport.write(native.seal(this.#session));
    this.#transport.end(() => done(0));
  }

  /** @param {() => void} done */
  close(done) {
    if (this.#session) native.discard(this.#session);
    if (this.#transport[CHANNEL] && !this.#transport.destroyed) this.#transport.once('close', done);
    // Later than a tick, on which the socket emits its error.
    else setImmediate(done);
    this.#transport.destroy();
  }

  encore() {
    return this.#transport[CHANNEL]?.afterCheckpoint?.(() => this.#socket[CHANNEL].receive(0)) ?? false;
  }

  isPrivate() {
    return this.#transport[CHANNEL]?.handle?.isPrivate() ?? false;
  }

  localAddress() {
    return this.#transport[CHANNEL]?.handle?.localAddress();
  }

  peerAddress() {
    return this.#transport[CHANNEL]?.handle?.peerAddress();
  }

  /** @type {(method?: string, path?: string, state?: string) => void} */
  showRequest(method, path, state) {
    this.#transport._handle?.showRequest?.(method, path, state);
  }

  resetOnClose() {
    this.#transport[CHANNEL]?.handle?.resetOnClose();
  }

  /** @param {boolean} noDelay */
  setNoDelay(noDelay) {
    this.#transport.setNoDelay?.(noDelay);
  }

  /** @param {number} kind */
  setTypeOfService(kind) {
    this.#transport.setTypeOfService?.(kind);
  }

  /** @type {(enable: boolean, idleSeconds: number) => void} */
  setKeepAlive(enable, idleSeconds) {
    this.#transport.setKeepAlive?.(enable, idleSeconds * 1000);
  }

  ref() {
    this.#transport.ref?.();
  }

  unref() {
    this.#transport.unref?.();
  }
}

/** @param {native.Fault} fault */
function failedWrite(fault) {
  const error = systemError(errnoOf('EPROTO'), 'write');
  error.message += `: ${fault.message}`;
  return error;
}

module.exports = { SecureHandle, errorOf };

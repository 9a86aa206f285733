'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { coded, outOfRange } = require('internal/errors');
const { errnoOf, systemError } = require('internal/net/errors');
const sockets = require('internal/net/native');
const { clearTimeout, setTimeout } = require('internal/timers/originals');
const { checkType } = require('internal/validate');

/** @typedef {(error?: any) => void} Callback */

const CHANNEL = Symbol('channel');
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** @typedef {{ buffer: any, callback: Function, unread?: Buffer }} OnRead */

/** Fields that few sockets change, which take no room until they are assigned. */
const RARE = {
  /** The callback of a write that waits for room. */
  flushing: /** @type {Callback | null} */ (null),
  /** How much of that write was left when the idle timer last looked. */
  unsent: 0,
  referenced: true,
  /** Seconds of silence before the peer is probed. */
  keepAlive: /** @type {number | null} */ (null),
  resets: false,
  typeOfService: 0,
  blockList: /** @type {any} */ (undefined),
  peer: /** @type {sockets.Address | undefined} */ (undefined),
  onread: /** @type {OnRead | undefined} */ (undefined),
  /** What `afterCheckpoint` was given. */
  sequel: /** @type {(() => void) | null} */ (null),
};
const Defaults = /** @type {new () => typeof RARE} */ (/** @type {unknown} */ (class {}));
Object.assign(Defaults.prototype, RARE);

/** Joins a socket's stream to its native handle, and keeps what outlasts or precedes that. */
class Channel extends Defaults {
  /**
   * @param {any} socket
   * @param {any} options
   */
  constructor(socket, options) {
    super();
    this.socket = socket;
    /** @type {sockets.Handle | null} */
    this.handle = null;
    this.isPipe = false;
    this.reading = false;
    this.bytesRead = 0;
    /** The bytes given to the handle. */
    this.bytesSent = 0;
    /**
     * The idle timer. All sockets with one timeout share a duration list, so a refresh is cheap.
     * @type {NodeJS.Timeout | null}
     */
    this.timer = null;
    this.noDelay = Boolean(options.noDelay);
    if (options.keepAlive) this.keepAlive = secondsOf(options.keepAliveInitialDelay);
    if (typeof options.onread?.callback === 'function') this.onread = { ...options.onread };
  }

  /** @param {boolean} isPipe */
  open(isPipe, isAdopting = false) {
    this.handle = sockets.open(isPipe ? 'PipeWrap' : 'TCPSocketWrap', this, this.receive, isAdopting);
    this.isPipe = isPipe;
    this.reading = false;
    this.bytesRead = this.bytesSent = 0;
    if (this.resets) this.resets = false;
    if (this.peer) this.peer = undefined;
    if (!this.referenced) this.handle.unref();
    return this.handle;
  }

  /** Applies the options that had to wait for a connection. */
  configure() {
    if (this.noDelay) this.handle?.setNoDelay(true);
    if (this.typeOfService) this.handle?.setTypeOfService(this.typeOfService);
    if (this.keepAlive !== null) this.handle?.setKeepAlive(true, this.keepAlive);
  }

  /** @param {number} delay Zero for none. */
  setIdleTimeout(delay) {
    if (this.timer) clearTimeout(this.timer);
    this.timer = delay === 0 ? null : setTimeout(onIdle, delay, this).unref();
  }

  /** @param {boolean} reading */
  setReading(reading) {
    if (this.reading === reading || this.handle === null) return;
    this.reading = reading;
    this.handle.setReading(reading);
    if (reading && this.onread?.unread) process.nextTick(() => this.fill());
  }

  /**
   * Lets ticks and microtasks run in the middle of a read. Gives false if none is being reported.
   * @param {() => void} sequel
   */
  afterCheckpoint(sequel) {
    this.sequel = sequel;
    return this.handle?.encore() ?? false;
  }

  /** @type {(status: number, chunk?: Buffer | null) => void} */
  receive(status, chunk) {
    const { socket } = this;
    this.timer?.refresh();
    if (status < 0) {
      socket.destroy(systemError(status, 'read'));
    } else if (chunk === undefined) {
      this.sequel?.();
    } else if (chunk === null) {
      socket.push(null);
      socket.read(0);
    } else {
      this.bytesRead += chunk.length;
      if (this.onread) {
        this.onread.unread = chunk;
        this.fill();
      } else if (!socket.push(chunk)) {
        this.setReading(false);
      }
    }
  }

  /** Hands what is unread to the `onread` option, in its own buffers, until it pauses. */
  fill() {
    const { onread, socket } = this;
    while (onread?.unread && this.reading && !socket.destroyed) {
      const target = typeof onread.buffer === 'function' ? onread.buffer() : onread.buffer;
      const size = onread.unread.copy(target);
      if (size === 0)
        throw coded(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', 'The "onread" buffer is empty');
      onread.unread = size < onread.unread.length ? onread.unread.subarray(size) : undefined;
      if (onread.callback.call(socket, size, target) === false) this.setReading(false);
    }
  }

  /** @type {(bytes: sockets.Bytes, done: Callback) => void} */
  send(bytes, done) {
    const { handle } = this;
    if (handle === null) return done(socketClosed());
    this.timer?.refresh();
    const unsent = handle.write(bytes);
    if (unsent < 0) return done(systemError(unsent, 'write'));
    this.bytesSent += bytes.length;
    if (unsent === 0) return done();
    this.unsent = unsent;
    this.flushing = done;
    handle.awaitFlush((status) => {
      if (this.flushing !== done) return;
      this.flushing = null;
      this.timer?.refresh();
      done(status < 0 ? systemError(status, 'write') : undefined);
    });
  }

  /**
   * Lets go of the handle. The close phase fails an unfinished write, and then calls back.
   * @param {() => void} done
   */
  close(done) {
    const { handle, flushing } = this;
    this.handle = this.flushing = null;
    if (this.resets) handle?.resetOnClose();
    handle?.close(() => {
      flushing?.(systemError(errnoOf('ECANCELED'), 'write'));
      done();
    });
  }
}

/**
 * A write that is slowly going out counts as activity.
 * @param {Channel} channel
 */
function onIdle(channel) {
  const unsent = channel.handle?.unsent() ?? 0;
  const progressed = channel.flushing !== null && unsent !== channel.unsent;
  channel.unsent = unsent;
  if (progressed) channel.timer?.refresh();
  else channel.socket._onTimeout();
}

/**
 * Checks an idle timeout, and cuts it to what a timer can hold.
 * @type {(delay: any, name: string) => number}
 */
function timeoutOf(delay, name) {
  if (typeof delay === 'number' && delay >= 0 && delay <= LONGEST_TIMEOUT) return delay;
  checkType(delay, name, 'number');
  if (delay < 0 || !Number.isFinite(delay)) throw outOfRange(name, 'a non-negative finite number', delay);
  const warning = `${delay} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_TIMEOUT}.`;
  process.emitWarning(warning, 'TimeoutOverflowWarning');
  return LONGEST_TIMEOUT;
}

/** @type {(milliseconds: any) => number} */
const secondsOf = (milliseconds) => Math.max(0, Math.trunc(milliseconds / 1000) || 0);

const socketClosed = () => coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

/** @type {(chunk: any, encoding: any) => Buffer} */
const bytesOf = (chunk, encoding) =>
  typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;

module.exports = { CHANNEL, Channel, bytesOf, secondsOf, socketClosed, timeoutOf };

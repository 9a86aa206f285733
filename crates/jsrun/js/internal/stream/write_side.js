'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { withDefaults } = require('internal/stream/compact');
const errors = require('internal/stream/errors');
const Lifecycle = require('internal/stream/lifecycle');
const Queue = require('internal/stream/queue');
const side = require('internal/stream/side');

/**
 * @typedef {(error?: any) => void} Callback
 * @typedef {{ chunk: any, encoding: string, callback: Callback }} Write
 * @typedef {{ callback: Callback, count: number }} Receipt Writes whose callback awaits a tick.
 */

/** @type {Callback} */
function noCallback() {}

const Defaults = withDefaults({
  defaultEncoding: 'utf8',
  /** False for a side that is switched off. */
  writable: /** @type {boolean | undefined} */ (undefined),
  // The stages of `end()`, in order.
  ending: false,
  ended: false,
  finalCalled: false,
  prefinished: false,
  finished: false,
  endCallbacks: /** @type {Callback[] | null} */ (null),
});

/**
 * The writing side of a stream, which is its `_writableState`: it hands `_write` one chunk at a
 * time and queues the rest. Fields carry Node's names, because packages read them.
 */
class WritableState extends Defaults {
  /**
   * @param {any} options
   * @param {any} stream
   * @param {boolean} [isDuplex]
   */
  constructor(options, stream, isDuplex = false) {
    super();
    this.life = Lifecycle.of(stream, options);
    this.objectMode = Boolean(options?.objectMode || (isDuplex && options?.writableObjectMode));
    this.highWaterMark = side.highWaterMarkOf(
      options,
      this.objectMode,
      isDuplex && 'writableHighWaterMark',
    );
    this.decodeStrings = options?.decodeStrings !== false;
    /**
     * Made on first use, as most idle sockets never need one.
     * @type {Queue<Write> | null}
     */
    this.backlog = null;
    /** Bytes, characters or objects that are queued or being written. */
    this.length = 0;
    this.corked = 0;
    this.needDrain = false;
    /** Writes, and `_final`, that have yet to call back. */
    this.pendingcb = 0;
    /** `_write` has a chunk of this size, and `writecb` is its callback. */
    this.writing = false;
    this.writelen = 0;
    this.writecb = noCallback;
    /** Within `_write` or `_final`: its callback must not reach the user before a tick. */
    this.sync = true;
    /** The backlog is being written out. */
    this.bufferProcessing = false;
    /** @type {Receipt | null} */
    this.receipt = null;
    /**
     * What `_write` gets as its callback. Made on first use.
     * @type {Callback | null}
     */
    this.onwrite = null;
    if (options?.defaultEncoding != null)
      this.defaultEncoding = side.knownEncoding(options.defaultEncoding);
  }

  getBuffer() {
    return this.backlog?.toArray() ?? [];
  }

  get buffered() {
    return this.getBuffer();
  }

  get bufferedRequestCount() {
    return this.backlog?.size ?? 0;
  }

  /** Called once `_construct` has ended. */
  start() {
    if (!this.writing) this.flush();
    if (this.ending) this.advance();
  }

  /** Switches the side off, for a duplex stream that only reads. */
  disable() {
    this.writable = false;
    this.reopen();
  }

  reopen() {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  /**
   * @param {any} chunk
   * @param {any} encoding
   * @param {any} callback
   * @returns {boolean | Error} Whether there is room for more, or why the chunk was refused.
   */
  write(chunk, encoding, callback) {
    if (chunk === null) throw errors.nullValue();
    if (typeof callback !== 'function') callback = noCallback;
    let size = 1;
    if (!this.objectMode) {
      if (!encoding) encoding = this.defaultEncoding;
      else if (encoding !== 'buffer') side.knownEncoding(encoding);
      if (typeof chunk !== 'string' || this.decodeStrings) {
        chunk = toBuffer(chunk, encoding);
        encoding = 'buffer';
      }
      size = chunk.length;
    }
    const { life } = this;
    if (this.ending || life.destroyed) {
      const error = this.ending ? errors.writeAfterEnd() : errors.destroyed('write');
      process.nextTick(callback, error);
      life.failSoon(error);
      return error;
    }

    this.pendingcb++;
    this.length += size;
    if (this.writing || this.corked > 0 || life.errored || !life.constructed) {
      (this.backlog ??= new Queue()).push({ chunk, encoding, callback });
    } else {
      life.stream._write(chunk, encoding, this.begin(size, callback));
      this.sync = false;
    }
    if (this.length < this.highWaterMark || this.length === 0)
      return !life.errored && !life.destroyed;
    this.needDrain = true;
    return false;
  }

  /** Whether a write that ended at once, with no callback, would leave no trace here. */
  isAtRest() {
    const { life } = this;
    if (this.pendingcb > 0 || this.corked > 0 || this.needDrain || this.ending) return false;
    return life.constructed && !life.destroyed && !life.errored;
  }

  /**
   * Notes that a write starts.
   * @param {number} size
   * @param {Callback} callback
   * @returns {Callback} What ends it.
   */
  begin(size, callback) {
    this.writelen = size;
    this.writecb = callback;
    this.writing = this.sync = true;
    return (this.onwrite ??= this.complete.bind(this));
  }

  /** @param {any} [error] */
  complete(error) {
    const { life, sync, writecb: callback } = this;
    if (!this.writing) return life.fail(errors.multipleCallback());
    this.writing = false;
    this.writecb = noCallback;
    this.length -= this.writelen;
    this.writelen = 0;
    if (error) {
      life.record(error);
      if (sync) process.nextTick(reportFailure, this, callback, error);
      else reportFailure(this, callback, error);
      return;
    }
    if (this.backlog?.size) this.flush();
    if (sync) this.acknowledgeSoon(callback);
    else this.acknowledge(callback, 1);
  }

  /**
   * Acknowledges a write that ended at once. A run of writes with one callback shares a tick, and
   * bytes that nobody waits for need none.
   * @param {Callback} callback
   */
  acknowledgeSoon(callback) {
    const { receipt } = this;
    if (callback === noCallback) {
      const awaited =
        this.objectMode || (this.needDrain && this.length === 0) || this.life.destroyed;
      if (receipt !== null || !awaited) {
        this.pendingcb--;
        if (this.ending) this.advanceSoon();
        return;
      }
    } else if (receipt?.callback === callback) {
      receipt.count++;
      return;
    }
    this.receipt = { callback, count: 1 };
    process.nextTick(redeem, this, this.receipt);
  }

  /**
   * @param {Callback} callback
   * @param {number} count
   */
  acknowledge(callback, count) {
    const { life } = this;
    if (this.needDrain && this.length === 0 && !this.ending && !life.destroyed) {
      this.needDrain = false;
      life.stream.emit('drain');
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback(null);
    }
    if (life.destroyed) abandon(this);
    if (this.ending) this.advanceSoon();
  }

  uncork() {
    if (this.corked === 0) return;
    this.corked--;
    if (!this.writing) this.flush();
  }

  /** Writes out the backlog: all at once through `_writev`, or while `_write` keeps up. */
  flush() {
    const { backlog, life } = this;
    const held = this.corked > 0 || this.bufferProcessing || life.destroyed || !life.constructed;
    if (held || !backlog?.size) return;
    const { stream } = life;
    this.bufferProcessing = true;
    if (backlog.size > 1 && stream._writev) {
      const writes = backlog.toArray();
      this.backlog = null;
      this.pendingcb -= writes.length - 1;
      stream._writev(writes, this.begin(this.length, jointCallback(writes)));
      this.sync = false;
    } else {
      do {
        const { chunk, encoding, callback } = backlog.shift();
        const done = this.begin(this.objectMode ? 1 : chunk.length, callback);
        if (life.destroyed) done(errors.destroyed('write'));
        else stream._write(chunk, encoding, done);
        this.sync = false;
      } while (backlog.size > 0 && !this.writing);
    }
    this.bufferProcessing = false;
  }

  /**
   * @param {any} chunk
   * @param {any} encoding
   * @param {any} callback
   */
  end(chunk, encoding, callback) {
    const { life } = this;
    const outcome = chunk == null ? true : this.write(chunk, encoding, undefined);
    let error = typeof outcome === 'boolean' ? null : outcome;
    if (this.corked > 0) {
      this.corked = 1;
      life.stream.uncork();
    }
    if (!error && !this.ending && !life.errored) {
      this.ending = true;
      this.advanceSoon();
      this.ended = true;
    } else if (typeof callback === 'function') {
      if (this.finished) error ??= errors.alreadyFinished('end');
      else if (life.destroyed) error ??= errors.destroyed('end');
    }
    if (typeof callback !== 'function') return;
    error ??= life.errored;
    if (error || this.finished) process.nextTick(callback, error);
    else (this.endCallbacks ??= []).push(callback);
  }

  /** Whether `end` was called and nothing stands between that and 'finish'. */
  isFlushed() {
    const { life } = this;
    if (!this.ending || this.finished || this.writing || this.length > 0 || this.backlog?.size)
      return false;
    return life.constructed && !life.destroyed && !life.errored && !life.errorEmitted;
  }

  /**
   * Calls `_final` if its time has come.
   * @returns {boolean} Whether only 'finish' is left to do.
   */
  prepareFinish() {
    if (!this.isFlushed()) return false;
    if (!this.prefinished && !this.finalCalled) {
      if (typeof this.life.stream._final === 'function') this.callFinal();
      else this.prefinish();
    }
    return this.pendingcb === 0;
  }

  advance() {
    if (!this.prepareFinish() || !this.isFlushed()) return;
    this.pendingcb++;
    finish(this);
  }

  advanceSoon() {
    if (!this.prepareFinish()) return;
    this.pendingcb++;
    process.nextTick(() => (this.isFlushed() ? finish(this) : this.pendingcb--));
  }

  prefinish() {
    this.prefinished = true;
    this.life.stream.emit('prefinish');
  }

  callFinal() {
    const { life } = this;
    /** @type {Callback} */
    const done = (error) => {
      if (this.prefinished) return life.fail(error ?? errors.multipleCallback());
      this.pendingcb--;
      if (error) {
        this.settleEnd(error);
        if (this.sync) life.failSoon(error);
        else life.fail(error);
      } else if (this.isFlushed()) {
        this.prefinish();
        this.pendingcb++;
        process.nextTick(finish, this);
      }
    };
    this.finalCalled = this.sync = true;
    this.pendingcb++;
    try {
      life.stream._final(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  /** @param {any} error */
  settleEnd(error) {
    const callbacks = this.endCallbacks;
    this.endCallbacks = null;
    callbacks?.forEach((callback) => callback(error));
  }

  /** Called as the stream is destroyed. */
  abandonSoon() {
    if (!this.life.destroyed && (this.backlog?.size || this.endCallbacks))
      process.nextTick(abandon, this);
  }
}

side.exposeLifecycle(WritableState);

/** @type {(chunk: any, encoding: any) => Buffer} */
function toBuffer(chunk, encoding) {
  if (typeof chunk === 'string') return Buffer.from(chunk, encoding);
  if (chunk instanceof Buffer) return chunk;
  if (ArrayBuffer.isView(chunk)) return side.viewAsBuffer(chunk);
  throw errors.invalidChunk(chunk);
}

/** @type {(writes: Write[]) => Callback} */
function jointCallback(writes) {
  const callbacks = writes
    .map((write) => write.callback)
    .filter((callback) => callback !== noCallback);
  if (callbacks.length === 0) return noCallback;
  return (error) => callbacks.forEach((callback) => callback(error));
}

/** @type {(state: WritableState, receipt: Receipt) => void} */
function redeem(state, receipt) {
  state.receipt = null;
  state.acknowledge(receipt.callback, receipt.count);
}

/** @type {(state: WritableState, callback: Callback, error: any) => void} */
function reportFailure(state, callback, error) {
  state.pendingcb--;
  callback(error);
  abandon(state);
  state.life.fail(error);
}

/**
 * Fails everything that waits behind the write in progress, once that has ended.
 * @param {WritableState} state
 */
function abandon(state) {
  const { backlog, life } = state;
  if (state.writing) return;
  while (backlog?.size) {
    const { chunk, callback } = backlog.shift();
    state.length -= state.objectMode ? 1 : chunk.length;
    if (callback !== noCallback) callback(life.errored ?? errors.destroyed('write'));
  }
  if (state.endCallbacks) state.settleEnd(life.errored ?? errors.destroyed('end'));
}

/** @param {WritableState} state */
function finish(state) {
  const { life } = state;
  const other = life.stream._readableState;
  state.pendingcb--;
  state.finished = true;
  state.settleEnd(null);
  life.stream.emit('finish');
  if (life.autoDestroy && (!other || other.endEmitted || !other.readable)) life.stream.destroy();
}

module.exports = WritableState;

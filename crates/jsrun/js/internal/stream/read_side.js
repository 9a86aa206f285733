'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { coded, outOfRange } = require('internal/errors');
const { packFlags, withDefaults } = require('internal/stream/compact');
const errors = require('internal/stream/errors');
const Lifecycle = require('internal/stream/lifecycle');
const Queue = require('internal/stream/queue');
const side = require('internal/stream/side');

const LARGEST_READ = 2 ** 30;
/**
 * A source that answers at once asks for an announcement with every chunk. Up to this many wait in
 * the tick queue, as in Node; more would only repeat them.
 */
const MOST_ANNOUNCEMENTS = 64;
/** @type {any[]} */
const NO_PIPES = /** @type {any} */ (Object.freeze([]));

const FLAGS = {
  dataEmitted: 1,
  /** False for a side that is switched off. */
  readable: 2,
  /** Whether `pause` was called more recently than `resume`. */
  paused: 4,
  /** Set while its tick is queued. */
  resumeScheduled: 8,
  readableListening: 16,
  dataListening: 32,
  /** The end came before anyone listened, so it is left to a 'readable' listener to announce. */
  endUnheard: 64,
  endEmitted: 128,
};

/** @typedef {Record<keyof typeof FLAGS, boolean>} Flags */
/** @type {new () => { defaultEncoding: string, decoder: any } & Flags} */
const Defaults = /** @type {any} */ (withDefaults({ defaultEncoding: 'utf8', decoder: null }));

/**
 * The reading side of a stream, which is its `_readableState`: a buffer between a producer that
 * pushes and a consumer that reads or is sent 'data'. Fields carry Node's names, because
 * packages read them.
 */
class ReadableState extends Defaults {
  /**
   * @param {any} options
   * @param {any} stream
   * @param {boolean} [isDuplex]
   */
  constructor(options, stream, isDuplex = false) {
    super();
    this.life = Lifecycle.of(stream, options);
    this.objectMode = Boolean(options?.objectMode || (isDuplex && options?.readableObjectMode));
    this.highWaterMark = side.highWaterMarkOf(
      options,
      this.objectMode,
      isDuplex && 'readableHighWaterMark',
    );
    this.flags = FLAGS.readable;
    /**
     * Made on first use, as most idle sockets never need one.
     * @type {Queue<any> | null}
     */
    this.chunks = null;
    /** Buffered bytes, characters or objects. */
    this.length = 0;
    /**
     * Null until the consumer has chosen a way to read.
     * @type {boolean | null}
     */
    this.flowing = null;
    /** The producer has pushed null. */
    this.ended = false;
    /** `_read` was called and has pushed nothing yet. */
    this.reading = false;
    /** Within `_read`, or before the first: a push must not call the consumer back. */
    this.sync = true;
    /** The consumer wants to hear of the next chunk. */
    this.needReadable = false;
    /** The ticks that are queued to announce it. */
    this.announcements = 0;
    // Each of these two is set while its tick is queued.
    this.emittedReadable = false;
    this.readingMore = false;
    /** The destinations, replaced rather than changed so that a loop over them is safe. */
    this.pipes = NO_PIPES;
    /**
     * The destinations that are full.
     * @type {Set<any> | null}
     */
    this.blockers = null;
    if (options?.defaultEncoding != null)
      this.defaultEncoding = side.knownEncoding(options.defaultEncoding);
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  get buffer() {
    return this.chunks?.toArray() ?? [];
  }

  get encoding() {
    return this.decoder?.encoding ?? null;
  }

  get pipesCount() {
    return this.pipes?.length;
  }

  get awaitDrainWriters() {
    const full = new Set(this.blockers);
    return this.pipes?.length > 1 ? full : ([...full][0] ?? null);
  }

  /** Called once `_construct` has ended. */
  start() {
    if (this.needReadable) this.readAheadSoon();
  }

  /** Switches the side off, for a duplex stream that only writes. */
  disable() {
    this.readable = false;
    this.ended = this.endEmitted = true;
  }

  reopen() {
    this.reading = this.endUnheard = false;
    this.ended = this.endEmitted = !this.readable;
  }

  /** @param {BufferEncoding} encoding */
  decodeAs(encoding) {
    this.decoder = new (require('string_decoder').StringDecoder)(encoding);
    if (this.length === 0) return;
    const text = this.buffer.map((chunk) => this.decoder.write(chunk)).join('');
    this.chunks = null;
    this.length = 0;
    if (text !== '') this.store(text);
  }

  // The producer's half.

  /**
   * @param {any} chunk
   * @param {any} encoding
   * @returns {boolean} Whether there is room for more.
   */
  push(chunk, encoding) {
    if (chunk === null) return this.end();
    const { life } = this;
    let needsDecoding = this.decoder !== null && !encoding;
    if (!this.objectMode) {
      chunk = this.normalize(chunk, encoding);
      if (chunk === null) return false;
      if (chunk.length === 0) return this.pushNothing();
      needsDecoding = this.decoder !== null && typeof chunk !== 'string';
    }
    if (this.ended) {
      life.fail(coded(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'));
      return false;
    }
    if (life.destroyed || life.errored) return false;
    if (needsDecoding) {
      chunk = this.decoder.write(chunk);
      if (chunk === '' && !this.objectMode) return this.pushNothing();
    }
    this.reading = false;
    if (!this.sync && this.flowing && this.length === 0 && this.flags & FLAGS.dataListening) {
      this.deliver(chunk);
    } else {
      this.store(chunk);
      if (this.needReadable) this.announceSoon();
    }
    if (!this.readingMore) this.readAheadSoon();
    return this.hasRoom();
  }

  /**
   * @param {any} chunk
   * @param {any} encoding
   */
  unshift(chunk, encoding) {
    if (chunk === null) return this.end();
    const { life } = this;
    if (!this.objectMode) {
      const isText = typeof chunk === 'string';
      chunk = this.normalize(chunk, encoding);
      if (chunk === null) return false;
      if (chunk.length === 0) return this.hasRoom();
      if (isText && this.decoder && typeof chunk !== 'string')
        chunk = chunk.toString(this.encoding);
    }
    if (this.endEmitted) {
      life.fail(
        coded(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event'),
      );
    } else if (life.destroyed || life.errored) {
      return false;
    } else if (this.flowing && this.length === 0 && !this.sync && this.dataListening) {
      this.deliver(chunk);
      this.readAheadSoon();
    } else {
      this.putBack(chunk);
      this.length += this.objectMode ? 1 : chunk.length;
      if (this.needReadable) this.announceSoon();
      this.readAheadSoon();
    }
    return this.hasRoom();
  }

  /**
   * A byte stream's chunk as a Buffer, or as text if it is in the consumer's encoding already.
   * @param {any} chunk
   * @param {any} encoding
   * @returns {any} Null if the chunk is invalid, which fails the stream.
   */
  normalize(chunk, encoding) {
    if (typeof chunk === 'string') {
      encoding ||= this.defaultEncoding;
      return encoding === this.decoder?.encoding ? chunk : Buffer.from(chunk, encoding);
    }
    if (chunk instanceof Buffer) return chunk;
    if (ArrayBuffer.isView(chunk)) return side.viewAsBuffer(chunk);
    if (chunk === undefined) return '';
    this.life.fail(errors.invalidChunk(chunk));
    return null;
  }

  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /** An empty push still answers `_read`. */
  pushNothing() {
    this.reading = false;
    this.readAheadSoon();
    return this.hasRoom();
  }

  end() {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) this.store(rest);
    this.ended = true;
    if (this.sync) {
      this.endUnheard = !this.flowing && !this.readableListening;
      if (!this.endUnheard) this.announceSoon();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      announce(this);
    }
    return false;
  }

  /** @param {any} chunk */
  store(chunk) {
    (this.chunks ??= new Queue()).push(chunk);
    this.length += this.objectMode ? 1 : chunk.length;
  }

  /** @param {any} chunk */
  putBack(chunk) {
    (this.chunks ??= new Queue()).unshift(chunk);
  }

  /** Calls `_read`, if the stream is in a state for that. */
  request() {
    const { life } = this;
    if (life.destroyed || life.errored || !life.constructed) return;
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      life.stream._read(this.highWaterMark);
    } catch (error) {
      life.fail(error);
    }
    this.sync = false;
  }

  readAheadSoon() {
    if (this.readingMore || this.reading || !this.life.constructed) return;
    this.readingMore = true;
    process.nextTick(readAhead, this);
  }

  // The consumer's half.

  /**
   * @param {any} size What the consumer asks for. Zero only tops the buffer up.
   * @returns {any}
   */
  read(size) {
    const wanted = size === undefined ? NaN : size === 0 ? 0 : this.expect(size);
    if (wanted !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && (this.ended || this.length >= (this.highWaterMark || 1))) {
      if (this.ended && this.length === 0) this.finishSoon();
      else this.announceSoon();
      return null;
    }
    const wantsOne = size === undefined && this.objectMode;
    let amount = this.length === 0 ? 0 : wantsOne ? 1 : this.available(wanted);
    if (this.ended && amount === 0) {
      if (this.length === 0) this.finishSoon();
      return null;
    }

    const isLow =
      this.needReadable || this.length === 0 || this.length - amount < this.highWaterMark;
    if (isLow && !this.reading && !this.ended) {
      this.request();
      if (!this.reading) amount = wantsOne ? 1 : this.available(wanted);
    }

    const chunk = amount > 0 && this.length > 0 ? this.take(amount) : null;
    if (chunk === null && this.length <= this.highWaterMark) this.needReadable = true;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (wanted !== (chunk === null ? 0 : amount)) this.finishSoon();
    }
    if (chunk !== null && !this.life.errorEmitted && !this.life.closeEmitted) this.deliver(chunk);
    return chunk;
  }

  /**
   * Makes room for a read of `size`.
   * @param {any} size
   * @returns {number} The size as an integer, or NaN for whatever is there.
   */
  expect(size) {
    if (!Number.isInteger(size)) size = Number.parseInt(size, 10);
    if (size > this.highWaterMark) {
      if (size > LARGEST_READ) throw outOfRange('size', '<= 1GiB', size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    return size;
  }

  /**
   * How much a read of `wanted` would give.
   * @param {number} wanted
   */
  available(wanted) {
    const { length } = this;
    if (length === 0 || wanted <= 0) return 0;
    if (this.objectMode) return 1;
    if (wanted <= length) return wanted;
    if (wanted > length) return this.ended ? length : 0;
    return this.decoder && !this.flowing ? length : this.chunks?.peek().length;
  }

  /**
   * Removes `amount` from the buffer, which has that much.
   * @param {number} amount
   */
  take(amount) {
    const chunks = /** @type {Queue<any>} */ (this.chunks);
    this.length -= amount;
    if (this.objectMode || chunks.peek().length === amount) return chunks.shift();
    const parts = [];
    for (let left = amount; left > 0;) {
      const part = chunks.shift();
      if (part.length > left) chunks.unshift(part.slice(left));
      parts.push(part.length > left ? part.slice(0, left) : part);
      left -= part.length;
    }
    if (parts.length === 1) return parts[0];
    return this.decoder ? parts.join('') : Buffer.concat(parts, amount);
  }

  /** @param {any} chunk */
  deliver(chunk) {
    this.blockers = null;
    this.flags |= FLAGS.dataEmitted;
    this.life.stream.emit('data', chunk);
  }

  flow() {
    const { stream } = this.life;
    while (this.flowing && stream.read() !== null);
  }

  resume() {
    if (!this.flowing) {
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) {
        this.resumeScheduled = true;
        process.nextTick(startFlow, this);
      }
    }
    this.paused = false;
  }

  pause() {
    if (this.flowing !== false) {
      this.flowing = false;
      this.life.stream.emit('pause');
    }
    this.paused = true;
  }

  /** Called when a 'data' listener is added. */
  listenForData() {
    const { stream } = this.life;
    this.dataListening = true;
    this.readableListening ||= stream.listenerCount('readable') > 0;
    if (this.flowing !== false) stream.resume();
  }

  /** Called when a 'readable' listener is added. */
  listenForReadable() {
    if (this.endEmitted || this.readableListening) return;
    this.readableListening = this.needReadable = true;
    this.flowing = this.emittedReadable = false;
    if (this.length > 0 || this.endUnheard) this.announceSoon();
    if (this.length === 0 && !this.reading) process.nextTick(() => this.life.stream.read(0));
  }

  /** Chooses the way of reading anew, after a 'readable' listener has gone. */
  reviewListenersSoon() {
    process.nextTick(() => {
      const { stream } = this.life;
      this.readableListening = stream.listenerCount('readable') > 0;
      if (this.resumeScheduled && !this.paused) this.flowing = true;
      else if (this.dataListening) stream.resume();
      else if (!this.readableListening) this.flowing = null;
    });
  }

  announceSoon() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    if (this.announcements === MOST_ANNOUNCEMENTS) return;
    this.announcements++;
    process.nextTick(announceInTurn, this);
  }

  finishSoon() {
    if (this.endEmitted) return;
    this.ended = true;
    process.nextTick(finish, this);
  }
}

packFlags(ReadableState, FLAGS);
side.exposeLifecycle(ReadableState);

/** @param {ReadableState} state */
function announceInTurn(state) {
  state.announcements--;
  announce(state);
}

/** @param {ReadableState} state */
function announce(state) {
  const { life } = state;
  if (!life.destroyed && !life.errored && (state.length > 0 || state.ended)) {
    life.stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark)
    state.needReadable = true;
  state.flow();
}

/**
 * Fills the buffer for as long as the producer answers at once.
 * @param {ReadableState} state
 */
function readAhead(state) {
  for (let before = -1; before !== state.length && !state.ended && !state.reading;) {
    before = state.length;
    if (before >= state.highWaterMark && !(state.flowing && before === 0)) break;
    state.life.stream.read(0);
  }
  state.readingMore = false;
}

/** @param {ReadableState} state */
function startFlow(state) {
  const { stream } = state.life;
  state.endUnheard = false;
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  state.flow();
  if (state.flowing && !state.reading) stream.read(0);
}

/** @param {ReadableState} state */
function finish(state) {
  const { life } = state;
  const { stream } = life;
  if (life.errored || life.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const other = stream._writableState;
  if (stream.allowHalfOpen === false && stream.writable) {
    process.nextTick(() => stream.writable && stream.end());
  } else if (life.autoDestroy && (!other || other.finished || other.writable === false)) {
    stream.destroy();
  }
}

module.exports = ReadableState;

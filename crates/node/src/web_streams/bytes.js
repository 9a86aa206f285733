'use strict';
// The works of a byte stream, whose reads may bring their own memory. Memory is transferred each time
// that it changes hands, so that only one side can see it.

const { invalidArgValue } = require('internal/errors');
const { invalidRange, invalidState } = require('internal/web_streams/checks');
const { Source } = require('internal/web_streams/source');

/** @typedef {import('internal/web_streams/source').Read} Read */

const kindOf = /** @type {Function} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get
);

/** @type {(buffer: any) => ArrayBuffer} */
const transfer = (buffer) => buffer.transferToFixedLength();

/** The memory of one read, and how much of it is filled. */
class Target {
  filled = 0;
  /** Allocated by the stream, for a read that would take any chunk. */
  isSpare = false;

  /**
   * @param {ArrayBufferView} view
   * @param {number} least The number of elements that satisfies the read.
   */
  constructor(view, least = 1) {
    // A subclass such as Buffer gets its base class back.
    this.View = Reflect.get(globalThis, kindOf.call(view) ?? 'DataView');
    this.unit = this.View.BYTES_PER_ELEMENT ?? 1;
    this.least = least * this.unit;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.buffer = transfer(view.buffer);
    this.bufferLength = this.buffer.byteLength;
  }

  vacancy() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.length - this.filled);
  }

  /**
   * Takes the last bytes out again.
   * @param {number} count
   */
  retract(count) {
    this.filled -= count;
    return new Uint8Array(this.buffer, this.offset + this.filled, count).slice();
  }

  result() {
    return new this.View(this.buffer, this.offset, Math.floor(this.filled / this.unit));
  }
}

class ByteSource extends Source {
  /**
   * The vacancy on offer to the origin. A new object stands for each offer.
   * @type {{ view: Uint8Array } | null}
   */
  #offer = null;
  /**
   * The memory of a read that is gone, into which the origin may still be writing.
   * @type {Target | undefined}
   */
  #orphan;
  #spareSize;

  /**
   * @param {number} highWaterMark
   * @param {number} [spareSize] How much memory to give a read that brings none.
   */
  constructor(highWaterMark, spareSize) {
    super({ highWaterMark });
    this.#spareSize = spareSize;
  }

  get givesBytes() {
    return true;
  }

  get #target() {
    if (this.state === 'errored') return undefined;
    return this.#orphan ?? (this.reads.size > 0 ? this.reads.peek().target : undefined);
  }

  get offer() {
    const target = this.#target;
    return target ? (this.#offer ??= { view: target.vacancy() }) : null;
  }

  /**
   * Takes the memory back from the origin.
   * @param {Target} target
   * @param {ArrayBufferLike} buffer
   */
  #reclaim(target, buffer = target.buffer) {
    target.buffer = transfer(buffer);
    this.#offer = null;
  }

  /** @param {Uint8Array} chunk */
  #store(chunk) {
    if (chunk.length > 0) this.backlog.add({ chunk, size: chunk.length });
  }

  #salvageOrphan() {
    if (this.#orphan) this.#store(this.#orphan.retract(this.#orphan.filled));
    this.#orphan = undefined;
  }

  /** @param {ArrayBufferView} view */
  push(view) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = view;
    const chunk = new Uint8Array(transfer(view.buffer), byteOffset, byteLength);
    const target = this.#target;
    if (target?.buffer.detached) throw invalidState('Destination ArrayBuffer is detached');
    if (target) this.#reclaim(target);
    this.#salvageOrphan();
    this.#store(chunk);
    // Spare memory is of no use to a read that can have the chunk itself.
    this.#serve((it) => !it.isSpare || it.filled > 0);
  }

  /**
   * The origin has written this many bytes to the offer.
   * @param {number} count
   * @param {ArrayBufferLike} [buffer] Where that memory is now.
   */
  respond(count, buffer) {
    const target = /** @type {Target} */ (this.#target);
    const isClosed = this.state === 'closed';
    if (isClosed !== (count === 0)) throw invalidArgValue('bytesWritten', count);
    const fits = Number.isInteger(count) && count >= 0 && count <= target.length - target.filled;
    if (!fits) throw invalidRange('bytesWritten', count);
    this.#reclaim(target, buffer);
    target.filled += count;
    if (isClosed) {
      this.#orphan = undefined;
      while (this.reads.size > 0) {
        const read = this.reads.shift();
        read.end(read.target?.result());
      }
    } else {
      this.#salvageOrphan();
      this.#serve();
    }
  }

  /** @param {ArrayBufferView} view */
  respondWith(view) {
    const { offset, filled, length, bufferLength } = /** @type {Target} */ (this.#target);
    const isClosed = this.state === 'closed';
    if (isClosed !== (view.byteLength === 0)) throw invalidState(`View is ${isClosed ? 'not ' : ''}zero-length`);
    const isInPlace = view.byteOffset === offset + filled && view.buffer.byteLength === bufferLength;
    if (!isInPlace || filled + view.byteLength > length) throw invalidRange('view', view);
    this.respond(view.byteLength, view.buffer);
  }

  /**
   * Answers the reads that can be. Scripts may run in an answer, so all are worked out first.
   * @param {(target: Target) => boolean} isUsed
   */
  #serve(isUsed = () => true) {
    /** @type {[Read, ArrayBufferView][]} */
    const answers = [];
    while (this.reads.size > 0) {
      const { target } = this.reads.peek();
      const takesAny = !target || !isUsed(target);
      if (takesAny ? this.backlog.size === 0 : !this.#fill(target)) break;
      answers.push([this.reads.shift(), takesAny ? this.backlog.take().chunk : target.result()]);
    }
    for (const [read, chunk] of answers) read.chunk(chunk);
    this.refill();
  }

  /**
   * Moves bytes from the backlog, and says whether the target has enough. One that has is left with
   * whole elements.
   * @param {Target} target
   */
  #fill(target) {
    const { backlog } = this;
    const reach = Math.min(target.length, target.filled + backlog.total);
    const hasEnough = reach >= target.least;
    const goal = hasEnough ? reach - (reach % target.unit) : reach;
    if (goal < target.filled) this.#store(target.retract(target.filled - goal));
    while (target.filled < goal) {
      const entry = backlog.peek();
      const count = Math.min(entry.size, goal - target.filled);
      target.vacancy().set(entry.chunk.subarray(0, count));
      target.filled += count;
      entry.chunk = entry.chunk.subarray(count);
      entry.size -= count;
      backlog.total -= count;
      if (entry.size === 0) backlog.take();
    }
    return hasEnough;
  }

  /** @param {Read} read */
  read(read) {
    const { target } = read;
    if (!target || this.state === 'errored') return super.read(read);
    this.isDisturbed = true;
    if (this.reads.size > 0) {
      this.reads.push(read);
    } else if (this.state === 'closed') {
      read.end(target.result());
    } else if (this.#fill(target)) {
      this.proceed();
      read.chunk(target.result());
    } else if (this.isDraining) {
      this.fail(invalidState('ReadableStream closed'));
      read.fail(this.error);
    } else if (this.#orphan) {
      this.reads.push(read);
    } else {
      this.wait(read);
    }
  }

  /** @param {Read} read */
  wait(read) {
    if (read.target || !this.#spareSize) return super.wait(read);
    const target = new Target(new Uint8Array(this.#spareSize));
    target.isSpare = true;
    super.wait({ ...read, target });
  }

  end() {
    const target = this.#target;
    if (this.isOpen && target && target.filled % target.unit !== 0) {
      this.fail(invalidState('Partial read'));
      throw this.error;
    }
    super.end();
  }

  /** `end`, for an origin that makes no use of the offer. */
  finish() {
    this.end();
    if (this.state === 'closed' && this.#target) this.respond(0);
  }

  /** A read that brought memory waits for the origin to give it back. */
  dismissReads() {
    const target = this.reads.size > 0 ? this.reads.peek().target : undefined;
    if (target && !target.isSpare) return;
    this.#orphan ??= target;
    super.dismissReads();
  }

  /** @param {unknown} [closedError] */
  release(closedError) {
    this.#orphan = this.#target;
    super.release(closedError);
  }

  /** @param {unknown} reason */
  cancel(reason) {
    const cancelled = super.cancel(reason);
    this.#orphan = undefined;
    return cancelled;
  }
}

module.exports = { ByteSource, Target };

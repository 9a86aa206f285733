'use strict';

const { invalidArgValue, outOfRange } = require('internal/errors');
const { checkType } = require('internal/validate');
const { defineInspection, defineInterface, privateSlot } = require('internal/web');
const { checkUnshared, checkView, dictionary, invalidState } = require('internal/web_streams/checks');
const { attempt } = require('internal/web_streams/promises');
const { expectReadable } = require('internal/web_streams/readable');

/** A reader's hold on its stream. */
class Lease {
  /** @param {unknown} stream */
  constructor(stream) {
    this.stream = stream;
    this.source = expectReadable(stream, 'stream');
    this.lock = this.source.acquire();
  }

  get isHeld() {
    return this.source.lock === this.lock;
  }

  held() {
    if (!this.isHeld) throw invalidState('The reader is not attached to a stream');
    return this.source;
  }

  release() {
    if (this.isHeld) this.source.release(invalidState('Reader released'));
  }

  /** @param {string} readsName */
  view(readsName) {
    const { isHeld, stream, source, lock } = this;
    return { stream: isHeld ? stream : undefined, [readsName]: isHeld ? source.reads.size : 0, close: lock.promise };
  }
}

/** @type {import('internal/web').Slot<Lease>} */
const plain = privateSlot('ReadableStreamDefaultReader');
/** @type {import('internal/web').Slot<Lease>} */
const byob = privateSlot('ReadableStreamBYOBReader');

class ReadableStreamDefaultReader {
  /** @param {unknown} stream */
  constructor(stream) {
    plain.set(this, new Lease(stream));
  }

  read() {
    return attempt(() => plain.of(this).held().next());
  }

  releaseLock() {
    plain.of(this).release();
  }

  get closed() {
    return attempt(() => plain.of(this).lock.promise);
  }

  cancel(reason = undefined) {
    return attempt(() => plain.of(this).held().cancel(reason));
  }
}

class ReadableStreamBYOBReader {
  /** @param {unknown} stream */
  constructor(stream) {
    const { lock, givesBytes } = expectReadable(stream, 'stream');
    if (!lock && !givesBytes) throw invalidArgValue('stream', stream, 'must be a byte stream');
    byob.set(this, new Lease(stream));
  }

  /** @param {any} view */
  async read(view, options = undefined) {
    const lease = byob.of(this);
    checkView(view, 'view');
    checkUnshared(view, 'view');
    const { min = 1 } = dictionary(options ?? {}, 'options');
    if (view.buffer.byteLength === 0 || view.byteLength === 0) {
      throw invalidState('View or Viewed ArrayBuffer is zero-length or detached');
    }
    checkType(min, 'options.min', 'number');
    if (!Number.isInteger(min)) throw invalidArgValue('options.min', min, 'must be an integer');
    if (min <= 0) throw invalidArgValue('options.min', min, 'must be greater than 0');
    const measure = view instanceof DataView ? 'byteLength' : 'length';
    if (min > view[measure]) throw outOfRange('options.min', `<= view.${measure}`, min);
    // A read that is bound to fail leaves the memory with its owner.
    const source = lease.held();
    return source.next(source.state === 'errored' ? undefined : new (require('internal/web_streams/bytes').Target)(view, min));
  }

  releaseLock() {
    byob.of(this).release();
  }

  get closed() {
    return attempt(() => byob.of(this).lock.promise);
  }

  cancel(reason = undefined) {
    return attempt(() => byob.of(this).held().cancel(reason));
  }
}

defineInterface(ReadableStreamDefaultReader);
defineInterface(ReadableStreamBYOBReader);
defineInspection(ReadableStreamDefaultReader, (reader) => plain.of(reader).view('readRequests'));
defineInspection(ReadableStreamBYOBReader, (reader) => byob.of(reader).view('readIntoRequests'));

module.exports = { ReadableStreamBYOBReader, ReadableStreamDefaultReader };

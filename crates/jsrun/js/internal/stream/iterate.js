'use strict';

const { destroyStream } = require('internal/stream/abort');
const finished = require('internal/stream/finished');
const { iterator } = require('internal/stream/native');
const { checkObject } = require('internal/validate');

/** An iterator's hold on its stream. The iterator is in src/api/stream/iterate.rs. */
class Lease {
  /**
   * @param {any} stream
   * @param {boolean} destroyOnReturn
   */
  constructor(stream, destroyOnReturn) {
    this.stream = stream;
    this.destroyOnReturn = destroyOnReturn;
    this.detach = () => {};
  }

  /** @type {(onReadable: () => void, onEnd: (error?: any) => void) => void} */
  attach(onReadable, onEnd) {
    const { stream } = this;
    stream.on('readable', onReadable);
    const unwatch = finished(stream, { writable: false }, onEnd);
    this.detach = () => {
      stream.off('readable', onReadable);
      unwatch();
    };
  }

  /** @param {any} error Null at a clean end, and undefined if the consumer just left. */
  release(error) {
    const { stream } = this;
    const owns = error || this.destroyOnReturn;
    if (owns && (error === undefined || stream._readableState.autoDestroy))
      destroyStream(stream, null);
    else this.detach();
  }

  /**
   * A chunk that is a promise stands for its value.
   * @param {PromiseLike<unknown>} chunk
   * @param {(error: unknown) => void} close
   */
  async unwrap(chunk, close) {
    try {
      return { value: await chunk, done: false };
    } catch (error) {
      close(error);
      throw error;
    }
  }
}

/** @type {(source: any, options?: any) => AsyncIterableIterator<any>} */
function iterate(source, options) {
  if (options !== undefined) checkObject(options, 'options');
  const stream =
    typeof source.read === 'function'
      ? source
      : require('internal/stream/legacy').adopt(source, { objectMode: true });
  return iterator(stream, new Lease(stream, options?.destroyOnReturn !== false));
}

module.exports = iterate;

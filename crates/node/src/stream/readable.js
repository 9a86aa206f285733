'use strict';

const { extend, inherit } = require('internal/inherit');
const { Stream, complete, launch, lifecycleMembers } = require('internal/stream/base');
const { ReadableState, initReadable, readableMembers } = require('internal/stream/native');

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Readable(options) {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  initReadable(this, options);
  launch(this, options);
}

inherit(Readable, Stream, {
  /** @param {any} source */
  wrap(source) {
    require('internal/stream/legacy').wrap(this, source);
    return this;
  },

  /** @param {any} [options] */
  iterator(options) {
    return require('internal/stream/iterate')(this, options);
  },

  [Symbol.asyncIterator]() {
    return require('internal/stream/iterate')(this);
  },

  /** @type {(stream: any, options?: any) => any} */
  compose(stream, options) {
    return require('internal/stream/compose').composeAfter(this, stream, options);
  },
});

const prototype = /** @type {any} */ (Readable.prototype);
extend(prototype, readableMembers);
extend(prototype, lifecycleMembers);

for (const name of 'drop every filter find flatMap forEach map reduce some take toArray'.split(
  ' ',
)) {
  /** @type {(this: any, ...args: any[]) => any} */
  const value = function (...args) {
    if (new.target) throw require('internal/web').illegalConstructor();
    return require('internal/stream/operators')[name](this, ...args);
  };
  const length = name === 'toArray' ? 0 : 1;
  Object.defineProperties(value, { name: { value: name }, length: { value: length } });
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

module.exports = complete(Readable, ReadableState, {
  ReadableState,

  /** @type {(iterable: any, options?: any) => any} */
  from(iterable, options) {
    return require('internal/stream/from')(Readable, iterable, options);
  },

  /** @type {(source: any, options?: any) => any} */
  wrap(source, options) {
    return require('internal/stream/legacy').adopt(source, options);
  },
});

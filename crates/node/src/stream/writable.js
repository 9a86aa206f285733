'use strict';

const { coded } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Stream, complete, launch, lifecycleMembers } = require('internal/stream/base');
const { WritableState, fail, initWritable, writableMembers } = require('internal/stream/native');

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Writable(options) {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [options]);
  initWritable(this, options);
  launch(this, options);
}

inherit(Writable, Stream, {
  pipe() {
    fail(this, coded(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
  },
});
extend(Writable.prototype, lifecycleMembers);
extend(Writable.prototype, writableMembers);

// A duplex stream counts as a Writable, although its prototypes lead to Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} value */
  value(value) {
    if (Object.prototype.isPrototypeOf.call(this.prototype, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

module.exports = complete(Writable, WritableState, { WritableState });

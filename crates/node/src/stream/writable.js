'use strict';

const { coded, unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Stream, launch, lifecycleMembers, showFields } = require('internal/stream/base');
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

extend(Writable, {
  WritableState: showFields(WritableState),

  fromWeb() {
    throw unsupported('Writable.fromWeb');
  },

  toWeb() {
    throw unsupported('Writable.toWeb');
  },
});

// A duplex stream counts as a Writable, although its prototypes lead to Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} value */
  value(value) {
    if (Object.prototype.isPrototypeOf.call(this.prototype, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

module.exports = /** @type {any} */ (Writable);

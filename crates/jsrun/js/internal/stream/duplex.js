'use strict';

const { unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { initialize } = require('internal/stream/base');
const Readable = require('internal/stream/readable');
const { Writable, writableMembers } = require('internal/stream/writable');

const HOOKS = ['read', 'write', 'writev', 'destroy', 'final', 'construct'];
const { ReadableState } = Readable;
const { WritableState } = Writable;

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  const stream = /** @type {any} */ (this);
  stream._readableState = new ReadableState(options, stream, true);
  stream._writableState = new WritableState(options, stream, true);
  stream.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) stream._readableState.disable();
  if (options?.writable === false) stream._writableState.disable();
  initialize(stream, options, HOOKS);
}

inherit(Duplex, Readable, writableMembers);

extend(Duplex, {
  /** @param {any} body */
  from(body) {
    return require('internal/stream/duplex_from').duplexFrom(body, 'body');
  },

  fromWeb() {
    throw unsupported('Duplex.fromWeb');
  },

  toWeb() {
    throw unsupported('Duplex.toWeb');
  },
});

module.exports = /** @type {any} */ (Duplex);

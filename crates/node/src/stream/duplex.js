'use strict';

const { unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { launch, showFields } = require('internal/stream/base');
const { WritableState, initDuplex, writableMembers } = require('internal/stream/native');
const Readable = require('internal/stream/readable');

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  initDuplex(this, options);
  launch(this, options);
}

inherit(Duplex, Readable, writableMembers);
showFields(WritableState);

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

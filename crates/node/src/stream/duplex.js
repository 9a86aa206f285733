'use strict';

const { inherit } = require('internal/inherit');
const { complete, launch } = require('internal/stream/base');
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

module.exports = complete(Duplex, WritableState, {
  /** @param {any} body */
  from(body) {
    return require('internal/stream/duplex_from').duplexFrom(body);
  },
});

'use strict';

const { init, prototype } = require('internal/buffer/decoder');

/**
 * @this {object}
 * @param {string | null} [encoding]
 */
function StringDecoder(encoding) {
  init(this, encoding);
}

const constructor = { value: StringDecoder, writable: true, configurable: true };
StringDecoder.prototype = Object.defineProperty(prototype, 'constructor', constructor);

module.exports = { StringDecoder };

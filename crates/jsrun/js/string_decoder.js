'use strict';

const { extend } = require('internal/inherit');
const { init, members } = require('internal/text/decoder');

/**
 * @this {object}
 * @param {string | null} [encoding]
 */
function StringDecoder(encoding) {
  init(this, encoding);
}

extend(StringDecoder.prototype, members);

module.exports = { StringDecoder };

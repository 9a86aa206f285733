'use strict';

const { isTerminal } = require('internal/process/terminal');

// Many packages want only `isatty`, which needs no streams.
module.exports = {
  /** @type {(descriptor: any) => boolean} */
  isatty: (descriptor) =>
    Number.isInteger(descriptor) && descriptor === (descriptor | 0) && isTerminal(descriptor),

  get ReadStream() {
    return require('internal/process/stdin').ReadStream;
  },

  get WriteStream() {
    return require('internal/process/stdout').WriteStream;
  },
};

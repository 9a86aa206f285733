'use strict';

const { isIterable, isStream, isWebStream } = require('internal/stream/status');
const { checkType } = require('internal/validate');

/** @param {any[]} stages The stages, and then perhaps `{ signal, end }`. */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const hasOptions =
      typeof last === 'object' && last !== null && !isStream(last) && !isWebStream(last) && !isIterable(last);
    const options = hasOptions ? stages.pop() : undefined;
    /** @type {(error: any, value: any) => void} */
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    require('internal/stream/pipeline')(stages, settle, options);
  });
}

/** @type {(stream: any, options?: any) => Promise<void>} */
function finished(stream, options) {
  if (options?.cleanup) checkType(options.cleanup, 'cleanup', 'boolean');
  return new Promise((resolve, reject) => {
    const unwatch = require('internal/stream/finished')(
      stream,
      options,
      (/** @type {any} */ error) => {
        if (options?.cleanup) unwatch();
        if (error) reject(error);
        else resolve();
      },
    );
  });
}

module.exports = { finished, pipeline };

'use strict';

const { destroyStream } = require('internal/stream/abort');
const finished = require('internal/stream/finished');
const { iterator } = require('internal/stream/native');
const { checkObject } = require('internal/validate');

/** @type {(source: any, options?: any) => AsyncIterableIterator<any>} */
function iterate(source, options) {
  if (options !== undefined) checkObject(options, 'options');
  const destroyOnReturn = options?.destroyOnReturn !== false;
  const stream =
    typeof source.read === 'function'
      ? source
      : require('internal/stream/legacy').adopt(source, { objectMode: true });
  return iterator(stream, (onReadable, onEnd) => {
    stream.on('readable', onReadable);
    const unwatch = finished(stream, { writable: false }, onEnd);
    return (outcome) => {
      const hasLeft = outcome === undefined;
      if ((outcome || destroyOnReturn) && (hasLeft || stream._readableState.autoDestroy))
        return destroyStream(stream, null);
      stream.off('readable', onReadable);
      unwatch();
    };
  });
}

module.exports = iterate;

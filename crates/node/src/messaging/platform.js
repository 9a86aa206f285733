'use strict';
// The web's classes that are written in JavaScript, and so look like plain objects. Each is copied as a
// list of its parts, or gives nothing if the object only has its name.

/** @type {Record<string, { pack(object: any): unknown[] | undefined, unpack(parts: any[]): object }>} */
const CLASSES = {
  DOMException: {
    pack: (error) => (error instanceof domException() ? [error.message, error.name, error.stack] : undefined),
    unpack: ([message, name, stack]) => Object.assign(new (domException())(message, name), { stack }),
  },
  Blob: {
    pack: (blob) => partsOf(blob),
    unpack: ([parts, type]) => blobs().blobOver(parts, type),
  },
  File: {
    pack: (file) => partsOf(file)?.concat(blobs().labels.find(file)),
    unpack: ([parts, type, { name, lastModified }]) => new (blobs().File)(parts, name, { type, lastModified }),
  },
};

const blobs = () => require('internal/buffer/blob');

/** @type {(blob: object) => unknown[] | undefined} */
function partsOf(blob) {
  const content = blobs().contents.find(blob);
  return content && [[blobs().joined(content.parts)], content.type];
}

const domException = () => require('internal/event_target/dom_exception').DOMException;

/** @type {(object: object, name: string) => unknown[] | undefined} */
exports.pack = (object, name) => {
  const parts = CLASSES[name].pack(object);
  return parts && [name, ...parts];
};

/** @type {(packed: [string, ...unknown[]]) => object} */
exports.unpack = ([name, ...parts]) => CLASSES[name].unpack(parts);

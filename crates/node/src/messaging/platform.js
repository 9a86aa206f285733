'use strict';
// The classes that are written in JavaScript, and so look like plain objects. Each is copied or moved
// as a list of its parts.

/** @type {Record<string, (object: any) => unknown[] | undefined>} It gives nothing if the object only has the name. */
const COPIED = {
  DOMException: (error) => (error instanceof domException() ? [error.message, error.name, error.stack] : undefined),
  Blob: (blob) => partsOf(blob),
  File: (file) => partsOf(file)?.concat(blobs().labels.find(file)),
  KeyObject: (key) => (require('util/types').isKeyObject(key) ? [key.export()] : undefined),
};

/** @type {Record<string, (...parts: any[]) => object>} */
const MAKERS = {
  DOMException: (message, name, stack) => Object.assign(new (domException())(message, name), { stack }),
  Blob: (parts, type) => blobs().blobOver(parts, type),
  File: (parts, type, { name, lastModified }) => new (blobs().File)(parts, name, { type, lastModified }),
  KeyObject: (bytes) => require('crypto').createSecretKey(bytes),
  FileHandle: (fd) => files().receive(fd),
  ReadableStream: (port) => streams().readerAt(port),
  WritableStream: (port) => streams().writerAt(port),
  TransformStream: (readable, writable) =>
    require('internal/web_streams/transform').transformOver(streams().readerAt(readable), streams().writerAt(writable)),
};

const blobs = () => require('internal/buffer/blob');
const files = () => require('internal/fs/handle');
const streams = () => require('internal/web_streams/transfer');
const domException = () => require('internal/event_target/dom_exception').DOMException;

/** @type {(blob: object) => unknown[] | undefined} */
function partsOf(blob) {
  const content = blobs().contents.find(blob);
  return content && [[blobs().joined(content.parts)], content.type];
}

/** @type {(object: any) => { name: string, ends: any[] } | undefined} */
function asStream(object) {
  const name = object[Symbol.toStringTag];
  if (name === 'TransformStream') return { name, ends: [object.readable, object.writable] };
  return name === 'ReadableStream' || name === 'WritableStream' ? { name, ends: [object] } : undefined;
}

/** @type {(object: object, name: string) => unknown[] | undefined} */
exports.pack = (object, name) => {
  const parts = COPIED[name](object);
  return parts && [name, ...parts];
};

/** @type {(packed: [string, ...unknown[]]) => object} */
exports.unpack = ([name, ...parts]) => MAKERS[name](...parts);

/** @type {(object: object) => string | undefined} Why it cannot be moved now. */
exports.obstacle = (object) => {
  const stream = asStream(object);
  if (stream) return stream.ends.some((end) => end.locked) ? `Cannot transfer a locked ${stream.name}` : undefined;
  if (!(object instanceof files().FileHandle)) return 'Found invalid value in transferList.';
  return files().isInUse(object) ? 'Cannot transfer FileHandle while in use' : undefined;
};

/** @type {(object: any) => [packed: unknown[], ports: unknown[]]} Takes it from this thread. */
exports.move = (object) => {
  const stream = asStream(object);
  if (!stream) return [['FileHandle', files().giveUp(object)], []];
  const ports = stream.ends.map(streams().portOf);
  return [[stream.name, ...ports], ports];
};

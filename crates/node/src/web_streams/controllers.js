'use strict';
// What a script's source is given to feed its readable stream with.

const { defineInspection, defineInterface, illegalConstructor, privateSlot } = require('internal/web');
const { checkUnshared, checkView, invalidState } = require('internal/web_streams/checks');

/** @typedef {InstanceType<typeof import('internal/web_streams/source').Source>} Source */
/** @typedef {InstanceType<typeof import('internal/web_streams/bytes').ByteSource>} ByteSource */
/** @typedef {{ view: Uint8Array, request?: object }} Offer */

/** @type {import('internal/web').Slot<Source>} */
const plain = privateSlot('ReadableStreamDefaultController');
/** @type {import('internal/web').Slot<ByteSource>} */
const bytes = privateSlot('ReadableByteStreamController');
/** @type {import('internal/web').Slot<{ source: ByteSource, offer: Offer, controller: object }>} */
const requests = privateSlot('ReadableStreamBYOBRequest');

/** @type {<T extends Source>(source: T) => T} */
function stillOpen(source) {
  if (source.isOpen) return source;
  const isStream = source.givesBytes && source.state !== 'readable';
  throw invalidState(`${isStream ? 'ReadableStream' : 'Controller'} is already closed`);
}

class ReadableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return plain.of(this).desiredSize;
  }

  close() {
    stillOpen(plain.of(this)).end();
  }

  enqueue(chunk = undefined) {
    stillOpen(plain.of(this)).push(chunk);
  }

  error(error = undefined) {
    plain.of(this).fail(error);
  }
}

class ReadableByteStreamController {
  constructor() {
    throw illegalConstructor();
  }

  get byobRequest() {
    const source = bytes.of(this);
    const offer = /** @type {Offer | null} */ (source.offer);
    if (!offer) return null;
    const { prototype } = ReadableStreamBYOBRequest;
    return (offer.request ??= requests.set(Object.create(prototype), { source, offer, controller: this }));
  }

  get desiredSize() {
    return bytes.of(this).desiredSize;
  }

  close() {
    stillOpen(bytes.of(this)).end();
  }

  /** @param {ArrayBufferView} chunk */
  enqueue(chunk) {
    const source = bytes.of(this);
    checkView(chunk, 'buffer');
    checkUnshared(chunk, 'chunk');
    if (chunk.byteLength === 0) throw invalidState('chunk ArrayBuffer is zero-length or detached');
    stillOpen(source).push(chunk);
  }

  error(error = undefined) {
    bytes.of(this).fail(error);
  }
}

/** @param {unknown} request */
function answerable(request) {
  const { source, offer } = requests.of(request);
  if (source.offer !== offer) throw invalidState('This BYOB request has been invalidated');
  return source;
}

/** @param {any} view */
function checkAttached(view) {
  if (view.buffer.detached) throw invalidState('Viewed ArrayBuffer is detached');
}

class ReadableStreamBYOBRequest {
  constructor() {
    throw illegalConstructor();
  }

  get view() {
    const { source, offer } = requests.of(this);
    return source.offer === offer ? offer.view : null;
  }

  /** @param {number} bytesWritten */
  respond(bytesWritten) {
    const source = answerable(this);
    checkAttached(source.offer?.view);
    source.respond(Math.trunc(bytesWritten));
  }

  /** @param {ArrayBufferView} view */
  respondWithNewView(view) {
    const source = answerable(this);
    checkView(view, 'view');
    checkUnshared(view, 'view');
    checkAttached(view);
    source.respondWith(view);
  }
}

for (const type of [ReadableStreamDefaultController, ReadableByteStreamController]) {
  defineInterface(type);
  defineInspection(/** @type {Function} */ (type), () => ({}));
}
defineInterface(ReadableStreamBYOBRequest);
defineInspection(ReadableStreamBYOBRequest, (it) => ({ view: it.view, controller: requests.of(it).controller }));

/** @type {(source: any) => object} */
const controllerOf = (source) =>
  source.givesBytes
    ? bytes.set(Object.create(ReadableByteStreamController.prototype), source)
    : plain.set(Object.create(ReadableStreamDefaultController.prototype), source);

module.exports = {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  controllerOf,
};

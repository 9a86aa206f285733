'use strict';
// The part of `v8` that needs no V8: values as bytes.

const { Buffer } = require('buffer');
const { invalidArgType } = require('internal/errors');
const { Reader, VERSION, Writer } = require('internal/v8/wire');

/** @type {(view: unknown, name: string) => Buffer} */
function bytesOf(view, name) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, 'an instance of TypedArray or DataView', view);
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

class DefaultSerializer {
  #writer = new Writer();

  writeHeader() {
    this.#writer.header();
  }

  /** @param {unknown} value */
  writeValue(value) {
    this.#writer.value(value);
    return true;
  }

  /** @param {number} number */
  writeUint32(number) {
    this.#writer.tag('', number >>> 0);
  }

  /** @param {number} number */
  writeDouble(number) {
    this.#writer.double('', number);
  }

  /** @param {ArrayBufferView} source */
  writeRawBytes(source) {
    this.#writer.raw(bytesOf(source, 'source'));
  }

  releaseBuffer() {
    const { bytes, at } = this.#writer;
    this.#writer = new Writer();
    return bytes.subarray(0, at);
  }
}

class DefaultDeserializer {
  #reader;

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    this.#reader = new Reader(bytesOf(buffer, 'buffer'));
  }

  readHeader() {
    return !!this.#reader.header();
  }

  readValue() {
    return this.#reader.value();
  }

  readUint32() {
    return this.#reader.number();
  }

  readDouble() {
    return this.#reader.value('N');
  }

  /** @param {number} length */
  readRawBytes(length) {
    return this.#reader.raw(length);
  }

  getWireFormatVersion() {
    return VERSION;
  }
}

/** @param {unknown} value */
function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

/** @param {ArrayBufferView} buffer */
const deserialize = (buffer) => new Reader(bytesOf(buffer, 'buffer')).header().value();

module.exports = { DefaultDeserializer, DefaultSerializer, deserialize, serialize };

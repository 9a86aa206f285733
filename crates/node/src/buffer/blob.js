'use strict';
// Blob and File, and the URLs that stand for them.

const { TextDecoder } = require('internal/buffer/codecs');
const { encode } = require('internal/buffer/text');
const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { defineInspection, defineInterface, missingArguments, pick, privateSlot } = require('internal/web');

/** @typedef {{ parts: Uint8Array[], size: number, type: string }} Content Blobs share parts, so none ever changes. */

/** @type {import('internal/web').Slot<Content>} */
const contents = privateSlot('Blob');
/** @type {import('internal/web').Slot<{ name: string, lastModified: number }>} */
const labels = privateSlot('File');

/** @type {(parts: Uint8Array[]) => number} */
const sizeOf = (parts) => parts.reduce((sum, part) => sum + part.length, 0);

/** @type {(parts: Uint8Array[], type?: unknown) => Content} */
function contentOf(parts, type = '') {
  const text = `${type}`;
  return { parts: parts.filter((part) => part.length > 0), size: sizeOf(parts), type: /[^ -~]/.test(text) ? '' : text.toLowerCase() };
}

/** @type {(parts: Uint8Array[], type?: unknown) => Blob} */
const blobOver = (parts, type) => contents.set(Object.create(Blob.prototype), contentOf(parts, type));

/**
 * The parts in one array, which has its memory to itself.
 * @param {Uint8Array[]} parts
 */
function joined(parts) {
  const whole = new Uint8Array(sizeOf(parts));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

const decoder = new TextDecoder();

/** @type {(parts: Uint8Array[]) => string} */
const textOf = (parts) => decoder.decode(parts.length === 1 ? parts[0] : joined(parts));

/**
 * A copy of a buffer or a view, and nothing for another value.
 * @type {(value: any) => Uint8Array | undefined}
 */
function copyOfBytes(value) {
  const isView = ArrayBuffer.isView(value);
  if (!isView && !(value instanceof ArrayBuffer || value instanceof SharedArrayBuffer)) return undefined;
  // It may be detached.
  if (value.byteLength === 0) return new Uint8Array();
  return (isView ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value)).slice();
}

/**
 * A byte stream of these parts.
 * @param {Uint8Array[]} parts
 */
function streamOf(parts) {
  const source = new (require('internal/web_streams/bytes').ByteSource)(0);
  const rest = parts.filter((part) => part.length > 0).reverse();
  const pull = () => (rest.length > 0 ? source.push(new Uint8Array(rest.pop() ?? [])) : source.finish());
  return require('internal/web_streams/readable').readableOver(source.open({ pull }));
}

/** @type {(stream: any) => unknown} */
const decoded = (stream) => stream.pipeThrough(new (require('internal/web_streams/text').TextDecoderStream)());

/** @type {(index: unknown, size: number) => number} */
function place(index, size) {
  // A half goes to the even neighbour.
  const exact = Number(index) || 0;
  const whole = Math.abs(exact % 1) === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
}

class Blob {
  /**
   * @param {any} sources
   * @param {any} options
   */
  constructor(sources = [], options = undefined) {
    if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
      throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    const pieces = Array.from(sources, (it) => contents.find(it)?.parts ?? copyOfBytes(it) ?? `${it}`);
    if (options != null && Object(options) !== options) throw invalidArgType('options', 'a dictionary', options);
    const { endings = 'transparent', type } = options ?? {};
    const rule = `${endings}`;
    if (rule !== 'transparent' && rule !== 'native') throw invalidArgValue('options.endings', endings);
    /** @param {string} text */
    const encodeText = (text) => encode(rule === 'native' ? text.replace(/\r\n?/g, '\n') : text);
    contents.set(this, contentOf(pieces.flatMap((it) => (typeof it === 'string' ? encodeText(it) : it)), type));
  }

  get type() {
    return contents.of(this).type;
  }

  get size() {
    return contents.of(this).size;
  }

  slice(start = 0, end = Infinity, type = '') {
    const { parts, size } = contents.of(this);
    const [from, to] = [place(start, size), place(end, size)];
    let at = 0;
    const slices = parts.map((part) => {
      const slice = part.subarray(Math.max(from - at, 0), Math.max(to - at, 0));
      at += part.length;
      return slice;
    });
    return blobOver(slices, type);
  }

  async arrayBuffer() {
    return joined(await contents.of(this).parts).buffer;
  }

  async text() {
    return textOf(await contents.of(this).parts);
  }

  async bytes() {
    return joined(await contents.of(this).parts);
  }

  stream() {
    return streamOf(contents.of(this).parts);
  }

  textStream() {
    return decoded(streamOf(contents.of(this).parts));
  }
}

class File extends Blob {
  /**
   * @param {unknown} bits
   * @param {unknown} name
   * @param {any} options
   */
  constructor(bits, name, options = undefined) {
    if (arguments.length < 2) throw missingArguments('fileBits', 'fileName');
    super(bits, options);
    const { lastModified = Date.now() } = options ?? {};
    labels.set(this, { name: `${name}`.toWellFormed(), lastModified: +lastModified || 0 });
  }

  get name() {
    return labels.of(this).name;
  }

  get lastModified() {
    return labels.of(this).lastModified;
  }
}

defineInterface(Blob);
defineInterface(File);
defineInspection(Blob, pick(['size', 'type']));
defineInspection(File, pick(['size', 'type', 'name', 'lastModified']));

/** @type {Map<string, Content>} */
const published = new Map();

const objectUrls = {
  /** @param {unknown} blob */
  createObjectURL(blob) {
    const content = contents.find(blob);
    if (!content) throw invalidArgType('obj', 'an instance of Blob', blob);
    const url = `blob:nodedata:${require('crypto').randomUUID()}`;
    published.set(url, content);
    return url;
  },

  /** @param {unknown} url */
  resolveObjectURL(url) {
    const content = published.get(`${url}`.replace(/[?#].*/s, ''));
    return content && blobOver(content.parts, content.type);
  },

  /** @param {unknown} url */
  revokeObjectURL(url) {
    published.delete(`${url}`);
  },
};

/** @type {(path: string, options?: { type?: string }) => Promise<Blob>} */
function openAsBlob(path, options) {
  const fs = require('fs');
  // As in Node, a file that is not there throws at once.
  fs.statSync(path);
  return Promise.resolve(blobOver([fs.readFileSync(path)], options?.type));
}

module.exports = {
  Blob, File, blobOver, contents, copyOfBytes, decoded, joined, labels, openAsBlob, sizeOf, streamOf, textOf,
  ...objectUrls,
};

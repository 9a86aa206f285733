'use strict';

const { Buffer } = require('buffer');

/** @typedef {AsyncIterable<any>} Source */

/** @type {(chunk: any) => Buffer} */
function bytesOf(chunk) {
  if (ArrayBuffer.isView(chunk))
    return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  return chunk instanceof ArrayBuffer ? Buffer.from(chunk) : Buffer.from(String(chunk));
}

/** @param {Source} source */
async function buffer(source) {
  const parts = [];
  for await (const chunk of source) parts.push(bytesOf(chunk));
  return Buffer.concat(parts);
}

/** @param {Source} source */
async function bytes(source) {
  return new Uint8Array(await buffer(source));
}

/** @param {Source} source */
async function arrayBuffer(source) {
  return (await bytes(source)).buffer;
}

/** @param {Source} source */
async function text(source) {
  const decoder = new TextDecoder();
  const parts = [];
  for await (const chunk of source) {
    parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return parts.join('') + decoder.decode();
}

/** @param {Source} source */
async function json(source) {
  return JSON.parse(await text(source));
}

/** @param {Source} source */
async function blob(source) {
  return require('internal/buffer/blob').blobOver([await buffer(source)]);
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };

'use strict';
// The URLs that need no network.

const { Buffer, atob } = require('buffer');
const { contents, resolveObjectURL } = require('internal/buffer/blob');
const { Body } = require('internal/fetch/body');
const { fieldsFrom } = require('internal/fetch/headers');
const { normalMediaType } = require('internal/fetch/media_type');

/** @typedef {import('internal/fetch/response').Answer} Answer */

/** @type {(parts: Uint8Array[], headers: object) => Answer} */
const found = (parts, headers) => ({ status: 200, statusText: 'OK', fields: fieldsFrom(headers), body: new Body({ parts }) });

/** @param {string} href */
function readData(href) {
  try {
    const [, label, payload] = /** @type {string[]} */ (/^data:([^,#]*),([^#]*)/.exec(href));
    const type = label.trim().replace(/; *base64$/i, '');
    const text = payload.replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
    const bytes = Buffer.from(type === label.trim() ? text : atob(text), 'latin1');
    return found([bytes], { 'Content-Type': normalMediaType(type.replace(/^;/, 'text/plain;')) ?? 'text/plain;charset=US-ASCII' });
  } catch {
    throw new Error('failed to fetch the data URL');
  }
}

/** @type {(url: URL, method: string) => Answer} */
module.exports = function fetchLocal({ href, protocol }, method) {
  if (protocol === 'data:') return readData(href);
  if (protocol === 'file:') throw new Error('not implemented... yet...');
  if (protocol === 'about:') throw new Error('about scheme is not supported');
  if (protocol !== 'blob:') throw new Error('unknown scheme');
  const blob = contents.find(resolveObjectURL(href));
  if (!blob || method !== 'GET') throw new Error('invalid method');
  return found(blob.parts, { 'content-length': blob.size, 'content-type': blob.type });
};

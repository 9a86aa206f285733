'use strict';
// `multipart/form-data`, written and read.

const { Buffer } = require('buffer');
const { File, contents } = require('internal/buffer/blob');

/** @typedef {import('internal/fetch/form_data').Entry} Entry */

const ATTRIBUTE = /;\s*([\w*]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g;

/** @param {string} text */
const withCrLf = (text) => text.replace(/\r\n?|\n/g, '\r\n');
/** @param {string} name */
const quote = (name) => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** @param {Entry[]} entries */
function writeMultipart(entries) {
  // It is as long as Node's, since tests pin the length of a body.
  const boundary = `----formdata-jsrun-${require('crypto').randomBytes(7).toString('hex').slice(1)}`;
  const parts = entries.flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrLf(name))}`;
    if (typeof value === 'string') return Buffer.from(`${head}\r\n\r\n${withCrLf(value)}\r\n`);
    const filename = value.name ? `; filename=${quote(value.name)}` : '';
    const type = `Content-Type: ${value.type || 'application/octet-stream'}`;
    return [Buffer.from(`${head}${filename}\r\n${type}\r\n\r\n`), ...contents.of(value).parts, Buffer.from('\r\n')];
  });
  return { parts: [...parts, Buffer.from(`--${boundary}--\r\n`)], type: `multipart/form-data; boundary=${boundary}` };
}

/** @param {string} problem */
const malformed = (problem) => new TypeError('Failed to parse body as FormData.', { cause: new TypeError(problem) });

/** @type {(part: Buffer) => Entry} */
function readPart(part) {
  const headEnd = part.indexOf('\r\n\r\n');
  if (headEnd < 0) throw malformed('a part has no end to its headers');
  const head = part.toString('utf8', 0, headEnd);
  /** @param {string} name */
  const header = (name) => new RegExp(`\r\n${name}[ \t]*:([^\r]*)`, 'i').exec(head)?.[1].trim();
  const attributes = new Map();
  for (const [, key, quoted, bare] of header('content-disposition')?.matchAll(ATTRIBUTE) ?? []) {
    attributes.set(key.toLowerCase(), quoted?.replace(/%(22|0d|0a)/gi, decodeURIComponent) ?? bare);
  }
  const name = attributes.get('name');
  if (name === undefined) throw malformed('a part has no name');
  const encoded = attributes.get('filename*')?.replace(/^[^']*'[^']*'/, '');
  const filename = encoded === undefined ? attributes.get('filename') : require('querystring').unescape(encoded);
  const raw = part.subarray(headEnd + 4);
  const body = header('content-transfer-encoding') === 'base64' ? Buffer.from(raw.toString(), 'base64') : raw;
  return [name, filename === undefined ? body.toString() : new File([body], filename, { type: header('content-type') ?? 'text/plain' })];
}

/** @type {(parts: Uint8Array[], boundary: string | undefined) => Entry[]} */
function readMultipart(parts, boundary) {
  if (!boundary) throw malformed('the content type names no boundary');
  // The line break before a boundary is part of it, and the first may lack one.
  const bytes = Buffer.concat([Buffer.from('\r\n'), ...parts]);
  const delimiter = Buffer.from(`\r\n--${boundary}`, 'latin1');
  const entries = [];
  for (let from = 0; ; ) {
    const at = bytes.indexOf(delimiter, from);
    if (at < 0) throw malformed('the closing boundary is missing');
    if (from > 0) entries.push(readPart(bytes.subarray(from, at)));
    from = at + delimiter.length;
    if (bytes.toString('latin1', from, from + 2) === '--') return entries;
  }
}

module.exports = { readMultipart, writeMultipart };

'use strict';
// Deprecated, but node-fetch 2 and other old packages parse each URL with it.

const { decode, encode } = require('internal/punycode/native');

/**
 * Converts each label of a domain, or of the domain in an email address.
 * @type {(convert: (label: string) => string) => (name: string) => string}
 */
const byLabel = (convert) => (name) => {
  const start = name.indexOf('@') + 1;
  return name.slice(0, start) + name.slice(start).split(/[.\u3002\uff0e\uff61]/).map(convert).join('.');
};

module.exports = {
  version: '2.1.0',
  ucs2: {
    /** @param {string} text */
    decode: (text) => Array.from(text, (letter) => letter.codePointAt(0)),
    /** @param {number[]} points */
    encode: (points) => Array.from(points, (point) => String.fromCodePoint(point)).join(''),
  },
  decode,
  encode,
  toASCII: byLabel((label) => (/\P{ASCII}/u.test(label) ? `xn--${encode(label)}` : label)),
  toUnicode: byLabel((label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label)),
};

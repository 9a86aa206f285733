'use strict';
// Adding and removing a terminal's escape sequences.

const { wantsColour } = require('internal/console/binding');
const { invalidArgValue } = require('internal/errors');
const { inspect } = require('internal/inspect/native');
const { checkObject, checkType } = require('internal/validate');

const SEQUENCE = new RegExp(
  [
    // A command to the terminal, such as a hyperlink, up to its terminator.
    String.raw`\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)`,
    // A control sequence: its parameters, then one final character.
    String.raw`[\x1b\x9b][[\]()#;?]*(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]`,
  ].join('|'),
  'g',
);

/** @param {string} text */
function stripVTControlCharacters(text) {
  checkType(text, 'str', 'string');
  return text.includes('\x1b') || text.includes('\x9b') ? text.replace(SEQUENCE, '') : text;
}

/** The code that ends bold and dim. Unlike a colour, neither replaces the other. */
const NORMAL_WEIGHT = 22;

/**
 * The codes that turn a style on and off.
 * @param {any} style A name from `inspect.colors`, or a colour such as `#f80`.
 * @returns {[number | string, number]}
 */
function codesOf(style) {
  if (typeof style === 'string' && style.startsWith('#')) {
    if (!/^#([\da-f]{3}){1,2}$/i.test(style))
      throw invalidArgValue('format', style, 'must be a valid hex color (#RGB or #RRGGBB)');
    const digits = style.length === 4 ? style.replace(/\w/g, '$&$&') : style;
    return [`38;2;${[1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16)).join(';')}`, 39];
  }
  if (typeof style === 'string' && inspect.colors[style]) return inspect.colors[style];
  const names = Object.getOwnPropertyNames(inspect.colors).map((name) => `'${name}'`);
  throw invalidArgValue('format', style, `must be one of: ${names.join(', ')}`);
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: any }} [options]
 */
function styleText(format, text, options = {}) {
  checkType(text, 'text', 'string');
  checkObject(options, 'options');
  const { validateStream = true, stream } = options;
  checkType(validateStream, 'options.validateStream', 'boolean');
  if (validateStream && stream !== undefined && typeof stream?.on !== 'function') {
    throw require('internal/stream/errors').notAStream(stream);
  }
  const styles = (Array.isArray(format) ? format : [format])
    .filter((style) => style !== 'none')
    .map(codesOf);
  if (validateStream && !wantsColour(stream ?? 'stdout')) return text;

  let [before, after] = ['', ''];
  for (const [on, off] of styles) {
    const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
    // Where an inner style ends and more text follows, this one takes over again.
    const resumed = off === NORMAL_WEIGHT ? close + open : open;
    text = text.replaceAll(close, (_, at, all) =>
      at + close.length < all.length ? resumed : close,
    );
    [before, after] = [before + open, close + after];
  }
  return before + text + after;
}

module.exports = { stripVTControlCharacters, styleText };

'use strict';
// Turns what a terminal sends into 'keypress' events.

const { StringDecoder } = require('string_decoder');

/**
 * @typedef {object} Key
 * @property {string} [sequence]
 * @property {string} [name]
 * @property {boolean} [ctrl]
 * @property {boolean} [meta]
 * @property {boolean} [shift]
 * @property {string} [code]
 */

const ESC = '\x1b';
/** How long a lone ESC waits for the rest of a sequence before it counts as the Escape key. */
const ESCAPE_TIMEOUT = 500;

/** @type {Record<string, string | undefined>} */
const PLAIN = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  ' ': 'space',
  [ESC]: 'escape',
};

/**
 * By the letter that ends a sequence.
 * @type {Record<string, string | undefined>}
 */
const LETTERED = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
};

/**
 * By the number before a `~`.
 * @type {Record<string, string | undefined>}
 */
const NUMBERED = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
};
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach(
  (number, index) => (NUMBERED[number] = `f${index + 1}`),
);

/** What follows the ESC of a sequence: introducer, two numbers, and the final character. */
const SEQUENCE = /^(O|\[\[?)(\d{0,3})(?:;(\d?))?([^]?)/u;

/**
 * Fills in the key that an escape sequence stands for.
 * @type {(key: Key, parts: string[]) => void}
 */
function identify(key, [, introducer, number, second, final]) {
  const isNumbered = '~^$'.includes(final);
  const isKnown = isNumbered || (/[A-Za-z]/.test(final) && number.length < 2);
  const modifiers = Number((isNumbered ? second : (second ?? number)) || 1) - 1;
  if (isKnown) {
    key.shift = Boolean(modifiers & 1);
    key.meta = Boolean(modifiers & 10);
    key.ctrl = Boolean(modifiers & 4);
  }
  key.code =
    introducer +
    (isKnown && !isNumbered ? '' : number) +
    (isKnown || second === undefined ? '' : `;${second}`) +
    final;

  let name;
  if (isNumbered) {
    name = NUMBERED[number];
    key.shift ||= final === '$';
    key.ctrl ||= final === '^';
  } else if (isKnown && introducer === '[[') {
    name = 'ABCDE'.includes(final) ? `f${'ABCDE'.indexOf(final) + 1}` : undefined;
  } else if (isKnown && 'abcde'.includes(final)) {
    // rxvt's arrows with a modifier.
    name = LETTERED[final.toUpperCase()];
    key[introducer === 'O' ? 'ctrl' : 'shift'] = true;
  } else if (key.code === '[Z') {
    name = 'tab';
    key.shift = true;
  } else if (isKnown) {
    name = LETTERED[final];
  }
  key.name = name ?? 'undefined';
}

/**
 * The key that starts at `start`.
 * @param {string} text
 * @param {number} start
 * @param {boolean} isAll Whether nothing more is coming.
 * @returns {Key | null} Null if more is needed to tell.
 */
function readKey(text, start, isAll) {
  let at = start;
  while (at < start + 2 && text[at] === ESC) at++;
  if (at === text.length && !isAll) return null;
  const escaped = at > start;
  /** @type {Key} */
  const key = { sequence: '', name: undefined, ctrl: false, meta: false, shift: false };
  const parts = escaped && SEQUENCE.exec(text.slice(at, at + 10));
  if (parts) {
    if (parts[4] === '') return null;
    identify(key, parts);
    key.sequence = text.slice(start, at + parts[0].length);
    return key;
  }
  const character = at < text.length ? String.fromCodePoint(Number(text.codePointAt(at))) : '';
  key.sequence = text.slice(start, at + character.length);
  key.meta = escaped;
  key.name = PLAIN[character || ESC];
  if (key.name) return key;
  if (!escaped && character <= '\x1a') {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[0-9A-Za-z]$/.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
  return key;
}

/** The streams that emit 'keypress' already. */
const decoded = new WeakSet();

/**
 * Makes `stream` emit 'keypress', for as long as anyone listens.
 * @param {any} stream
 * @param {any} [reader] The interface that the keys are for.
 */
function emitKeypressEvents(stream, reader = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new /** @type {any} */ (StringDecoder)('utf8');
  let text = '';
  let at = 0;
  /** @type {any} */
  let timer;

  /** @param {boolean} isAll */
  function emitKeys(isAll) {
    while (at < text.length) {
      const key = readKey(text, at, isAll);
      if (key === null) return;
      const sequence = /** @type {string} */ (key.sequence);
      at += sequence.length;
      // A tab in the middle of pasted text is only a tab.
      reader.isCompletionEnabled = at === text.length;
      stream.emit('keypress', sequence[0] === ESC ? undefined : sequence, key);
    }
  }

  /** @param {any} chunk */
  function take(chunk) {
    clearTimeout(timer);
    text = text.slice(at) + decoder.write(chunk);
    at = 0;
    emitKeys(false);
    if (at < text.length && text.endsWith(ESC)) {
      timer = setTimeout(emitKeys, reader.escapeCodeTimeout ?? ESCAPE_TIMEOUT, true);
    }
  }

  // Listening for data sets a stream flowing, so only one of these is attached at a time.
  const isHeard = () => stream.listenerCount('keypress') > 0;
  /** @type {Record<string, (value: any) => void>} */
  const waits = {
    data: (chunk) => (isHeard() ? take(chunk) : swap('data', 'newListener')),
    newListener: (event) => event === 'keypress' && swap('newListener', 'data'),
  };
  /** @type {(from: string, to: string) => void} */
  function swap(from, to) {
    stream.removeListener(from, waits[from]);
    stream.on(to, waits[to]);
  }
  const first = isHeard() ? 'data' : 'newListener';
  stream.on(first, waits[first]);
}

module.exports = emitKeypressEvents;

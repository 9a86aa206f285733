'use strict';
// The message of an AssertionError: the two values, or the difference between them.

const { lineDiff, palette, textDiff } = require('internal/assert/diff');
const { inspect } = require('internal/inspect/native');

/** @typedef {{ actual: any, expected: any, operator?: string, diff?: string }} Facts */

/** Two values that are no longer than this together are shown side by side. */
const SHORT_PAIR = 12;
const MAX_LINES = 50;

/** @type {Record<string, string>} */
const DIFFERENT = {
  __proto__: /** @type {any} */ (null),
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};

/**
 * One entry a line and in a fixed order, so that lines can be compared.
 * @param {unknown} value
 * @returns {string}
 */
const show = (value) =>
  inspect(value, {
    compact: false,
    sorted: true,
    getters: true,
    depth: 1000,
    maxArrayLength: Infinity,
    customInspect: false,
    showHidden: false,
    showProxy: false,
  });

const isObject = (/** @type {unknown} */ value) => typeof value === 'object' && value !== null;

/**
 * A copy of an error whose stack does not drown the difference.
 * @param {Error} error
 * @param {unknown[]} [effects] The errors that this one caused, since causes may form a circle.
 */
function withoutStack(error, effects = []) {
  const chain = [...effects, error];
  /** @type {(cause: unknown) => unknown} */
  const follow = (cause) => (cause instanceof Error && !chain.includes(cause) ? withoutStack(cause, chain) : cause);
  return Object.defineProperties(Object.setPrototypeOf({ ...error }, Object.getPrototypeOf(error)), {
    message: { value: error.message },
    stack: { value: undefined, enumerable: false },
    ...(Object.hasOwn(error, 'cause') && { cause: { value: follow(error.cause) } }),
  });
}

/**
 * @param {Facts} facts
 * @param {string} [custom] The script's own message, which a difference still follows.
 * @returns {string}
 */
function describe(facts, custom) {
  const { actual, expected, operator = '' } = facts;
  if (custom !== undefined && !DIFFERENT[operator]) return custom;
  if (actual instanceof Error && expected instanceof Error) {
    facts = { ...facts, actual: withoutStack(actual), expected: withoutStack(expected) };
  }
  if (DIFFERENT[operator]) return difference(facts, custom);
  return operator === 'notStrictEqual' || operator === 'notDeepStrictEqual'
    ? sameness(facts)
    : looseFailure(facts);
}

/** @type {(facts: Facts, custom?: string) => string} */
function difference({ actual, expected, operator = '', diff }, custom) {
  const [ours, theirs] = [show(actual), show(expected)];
  const references = isObject(actual)
    ? isObject(expected)
    : typeof actual === 'function' && typeof expected === 'function';
  const byReference = operator === 'strictEqual' && references;
  const heading =
    custom ||
    (byReference ? 'Expected "actual" to be reference-equal to "expected":' : DIFFERENT[operator]);
  const { green, red, grey, reset } = palette();
  const partial = operator === 'partialDeepStrictEqual';
  const legend = `${partial && grey ? `${grey}  actual` : `${green}+ actual`}${reset} ${red}- expected${reset}`;

  if (!(isObject(actual) && isObject(expected)) && !ours.includes('\n') && !theirs.includes('\n')) {
    const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
    const zeros = actual === 0 && expected === 0;
    if (ours.length + theirs.length - quotes <= SHORT_PAIR && !zeros)
      return `${heading}\n\n${ours} !== ${theirs}\n`;
    if (quotes === 4 && reset)
      return `${heading}\n${green}actual${reset} ${red}expected${reset}\n\n${textDiff(ours, theirs)}\n`;
    return `${heading}\n${legend}\n\n${green}+${reset} ${ours}\n${red}-${reset} ${theirs}${pointer(ours, theirs)}\n`;
  }
  if (ours === theirs) {
    const lines = ours.split('\n');
    const cut = lines.length > MAX_LINES && diff !== 'full';
    const body = cut ? `... Skipped lines\n${lines.slice(0, MAX_LINES).join('\n')}\n...}` : ours;
    return `${custom || 'Values have same structure but are not reference-equal:'}\n\n${body}\n`;
  }
  const { text, skipped } = lineDiff(ours, theirs, { commas: isObject(actual), partial });
  return `${heading}\n${legend}${skipped ? '\n... Skipped lines' : ''}\n\n${text}\n`;
}

/**
 * A caret under the first difference of two lines, unless that is plain to see or would wrap.
 * @type {(ours: string, theirs: string) => string}
 */
function pointer(ours, theirs) {
  if (ours.length + theirs.length > 80) return '';
  const at = ours.split('').findIndex((unit, index) => unit !== theirs[index]);
  return at < 3 ? '' : `\n${' '.repeat(at + 2)}^`;
}

/** @type {(facts: Facts) => string} */
function sameness({ actual, operator, diff }) {
  let relation = 'not to be strictly deep-equal to';
  if (operator === 'notStrictEqual') {
    relation =
      Object(actual) === actual
        ? 'not to be reference-equal to "expected"'
        : 'to be strictly unequal to';
  }
  const heading = `Expected "actual" ${relation}:`;
  const lines = show(actual).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  if (lines.length > MAX_LINES && diff !== 'full') lines.splice(MAX_LINES - 4, Infinity, '...');
  return `${heading}\n\n${lines.join('\n')}\n`;
}

/** @type {(facts: Facts) => string} */
function looseFailure({ actual, expected, operator, diff }) {
  /** @type {(text: string, limit: number) => string} */
  const cut = (text, limit) =>
    text.length > limit && diff !== 'full' ? `${text.slice(0, limit - 3)}...` : text;
  const [ours, theirs] = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && ours === theirs) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${ours}`, 1024);
  }
  const [left, right] = [cut(ours, 512), cut(theirs, 512)];
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual')
    return `${left} ${operator} ${right}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
}

module.exports = { describe };

'use strict';
// Differences between texts, for assertion messages and `util.diff`.

const { editScript } = require('internal/assert/binding');
const { wantsColour } = require('internal/console/binding');
const { checkList, checkType } = require('internal/validate');

const ONLY_ACTUAL = 1;
const BOTH = 0;
const ONLY_EXPECTED = -1;

/** So many unchanged lines are shown after a change. */
const CONTEXT = 5;

function palette() {
  const code = (/** @type {number} */ number) => (wantsColour('stderr') ? `\x1b[${number}m` : '');
  return { green: code(32), red: code(31), grey: code(90), reset: code(39) };
}

/**
 * Each step of the difference with its item. Of two items that match, it has the longer.
 * @param {string[]} actual
 * @param {string[]} expected
 * @param {(item: string) => string} [key] The part of an item that is compared.
 * @returns {[number, string][]}
 */
function steps(actual, expected, key = String) {
  let [ours, theirs] = [0, 0];
  return editScript(actual.map(key), expected.map(key)).map((step) => {
    const found = step === ONLY_EXPECTED ? '' : actual[ours++];
    const wanted = step === ONLY_ACTUAL ? '' : expected[theirs++];
    return [step, found.length < wanted.length ? wanted : found];
  });
}

/**
 * @param {string} actual
 * @param {string} expected
 * @param {{ commas: boolean, partial: boolean }} options Whether lines are entries of a list, which
 *   differ in nothing if one is the last; and whether additions are allowed.
 */
function lineDiff(actual, expected, { commas, partial }) {
  const { green, red, grey, reset } = palette();
  const added = partial && grey ? `${grey} ` : `${green}+`;
  const withoutComma = (/** @type {string} */ line) =>
    commas && line.endsWith(',') ? line.slice(0, -1) : line;
  const lines = [];
  let skipped = false;
  /** @type {string[]} */
  let unchanged = [];
  for (const [step, line] of steps(actual.split('\n'), expected.split('\n'), withoutComma)) {
    if (step === BOTH) {
      unchanged.push(`  ${line}`);
      continue;
    }
    if (unchanged.length > CONTEXT + 2) {
      unchanged.splice(CONTEXT, unchanged.length - CONTEXT - 1, '...');
      skipped = true;
    }
    lines.push(...unchanged, `${step === ONLY_ACTUAL ? added : `${red}-`}${reset} ${line}`);
    unchanged = [];
  }
  return { text: [...lines, ...unchanged.slice(0, CONTEXT)].join('\n').trimEnd(), skipped };
}

/**
 * Both texts in one line, told apart by colour.
 * @type {(actual: string, expected: string) => string}
 */
function textDiff(actual, expected) {
  const { green, red, reset } = palette();
  const paint = (/** @type {[number, string]} */ [step, character]) =>
    `${[red, reset, green][step + 1]}${character}${reset}`;
  return steps([...actual], [...expected])
    .map(paint)
    .join('');
}

/**
 * `util.diff`.
 * @param {string | string[]} actual
 * @param {string | string[]} expected
 */
function diff(actual, expected) {
  if (actual === expected) return [];
  const [ours, theirs] = Object.entries({ actual, expected }).map(([name, value]) => {
    if (Array.isArray(value)) checkList(value, name, 'string');
    else checkType(value, name, 'string');
    return Array.isArray(value) ? value : value.split('');
  });
  return steps(ours, theirs);
}

module.exports = { diff, lineDiff, palette, textDiff };

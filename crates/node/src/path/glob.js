'use strict';
// Glob patterns, for `path.matchesGlob` and `fs`.

const { checkType } = require('internal/validate');

/**
 * One step of a pattern: a name, a test of names, or `DEEP`.
 * @typedef {string | RegExp | typeof DEEP} Step
 */

/** `**`, which stands for any number of names. */
const DEEP = Symbol('deep');

/** A class, the opening of a group such as `+(a|b)`, or one character. */
const TOKEN = /\[[!^]?(?:\]|\[:\w+:\]|[^\]])(?:\[:\w+:\]|[^\]])*\]|[?*+@!]\(|[^]/gu;
/** The innermost braces that list or count. */
const BRACES = /\{(?:([^{}]*,[^{}]*)|(-?\d+)\.\.(-?\d+))\}/;

/** @type {Record<string, string>} */
const CLASSES = {
  alnum: '\\p{L}\\p{Nd}', alpha: '\\p{L}', blank: '\\p{Zs}\\t', digit: '\\p{Nd}', lower: '\\p{Ll}',
  punct: '\\p{P}', space: '\\s', upper: '\\p{Lu}', word: '\\p{L}\\p{Nd}_', xdigit: 'A-Fa-f0-9',
};

/** @type {(pattern: string) => string[]} */
function expand(pattern) {
  const found = BRACES.exec(pattern);
  if (!found) return [pattern];
  const [whole, list, from, to] = found;
  const width = /^0\d/.test(from) ? from.length : 0;
  const count = (/** @type {unknown} */ _, /** @type {number} */ at) => `${Number(from) + at * Math.sign(+to - +from)}`.padStart(width, '0');
  const choices = list?.split(',') ?? Array.from({ length: Math.abs(+to - +from) + 1 }, count);
  const [before, after] = [pattern.slice(0, found.index), pattern.slice(found.index + whole.length)];
  return [...new Set(choices.flatMap((choice) => expand(before + choice + after)))];
}

/** @param {string} token */
function classOf(token) {
  const [, not, members] = /** @type {string[]} */ (/^\[([!^]?)([^]+)\]$/.exec(token));
  /** @type {(all: string, name?: string, low?: string, high?: string) => string} */
  const member = (all, name, low = all, high = low) => {
    const code = (/** @type {string} */ character) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
    return name ? (CLASSES[name] ?? '') : low > high ? '' : `${code(low)}-${code(high)}`;
  };
  return `[${not && '^'}${members.replace(/\[:(\w+):\]|([^])-([^])|[^]/gu, member)}]`;
}

/**
 * Takes the tokens up to the end of a group, or all, and gives them as a regular expression.
 * @type {(tokens: string[], isInGroup?: boolean) => string}
 */
function translate(tokens, isInGroup) {
  const token = tokens.shift();
  if (token === undefined || (isInGroup && token === ')')) return '';
  const isGroup = token.length === 2 && token[1] === '(';
  const group = isGroup && tokens.includes(')') ? `(?:${translate(tokens, true)})` : '';
  if (isGroup && !group) return translate([token[0], '(', ...tokens.splice(0)], isInGroup);
  const rest = translate(tokens, isInGroup);
  if (token === '!(') return `(?!${group}${isInGroup ? '' : `${rest}$`}).*${rest}`;
  if (group) return group + token[0].replace('@', '') + rest;
  if (token === '*') return rest.startsWith('.*') ? rest : `.*${rest}`;
  if (token.length > 2) return classOf(token) + rest;
  if (token === '|' && isInGroup) return `|${rest}`;
  return (token === '?' ? '.' : token.replace(/[$()+./[\\\]^{|}]/, '\\$&')) + rest;
}

/** @type {(text: string) => Step} */
function stepOf(text) {
  if (text === '**') return DEEP;
  if (!/[*?[]|[+@!]\(/.test(text)) return text;
  // Only a dot that is written matches one that begins a name.
  const guard = /^(?:[?*+@]\((?:.*\|)?)?\.|^\[\.\]/.test(text) ? '(?!\\.\\.?$)' : '(?!\\.|$)';
  return new RegExp(`^${guard}${translate(text.match(TOKEN) ?? [])}$`, 'su');
}

/**
 * The steps of each pattern that the braces stand for. An empty name at the start is the root, and
 * at the end asks for a directory.
 * @type {(pattern: string) => Step[][]}
 */
const parse = (pattern) => expand(pattern.replaceAll('\\', '/')).map((each) => namesOf(each).map(stepOf));

/** @param {string} path */
const namesOf = (path) => path.split(/\/+/).filter((name, at) => name !== '.' || at === 0);

/** @type {(step: Step, name: string) => boolean} */
const fits = (step, name) =>
  step === DEEP ? name[0] !== '.' : typeof step === 'string' ? step === name : step.test(name);

/** @type {(names: string[], steps: Step[]) => boolean} */
function follows(names, steps) {
  /** For each number of names, whether the steps so far can take just those. */
  let reached = [true, ...names.map(() => false)];
  for (const [index, step] of steps.entries()) {
    const [before, mayBeNone] = [reached, step === DEEP && index < steps.length - 1];
    reached = [mayBeNone && before[0]];
    names.forEach((name, at) => {
      const isTaken = (before[at] || (step === DEEP && reached[at])) && fits(step, name);
      reached.push(isTaken || (mayBeNone && before[at + 1]));
    });
  }
  return reached[names.length] || (names.at(-1) === '' && reached[names.length - 1]);
}

/** @type {(pattern: string) => (path: string) => boolean} */
function matcher(pattern) {
  const choices = parse(pattern);
  return (path) => choices.some((steps) => follows(namesOf(path), steps));
}

/** @type {(path: string, pattern: string, isWindows?: boolean) => boolean} */
function matches(path, pattern, isWindows) {
  checkType(path, 'path', 'string');
  checkType(pattern, 'pattern', 'string');
  return matcher(pattern)(isWindows ? path.replaceAll('\\', '/') : path);
}

module.exports = { DEEP, fits, matcher, matches, parse };

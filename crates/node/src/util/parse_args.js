'use strict';
// `util.parseArgs`: the arguments are cut into tokens, which are then checked and collected.

const process = require('process');
const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { checkList, checkObject, checkType } = require('internal/validate');

/**
 * @typedef {{ type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: any }} Option
 * @typedef {Map<string, Option>} Options
 * @typedef {{ kind: 'option', name: string, rawName: string, index: number, value?: string,
 *   inlineValue?: boolean }} OptionToken
 * @typedef {OptionToken | { kind: 'positional', index: number, value: string }
 *   | { kind: 'option-terminator', index: number }} Token
 */

/**
 * A copy that inherits nothing, so that additions to `Object.prototype` do not count as settings.
 * @param {object} object
 * @returns {any}
 */
const own = (object) => ({ __proto__: null, ...object });

const looksLikeOption = (/** @type {string} */ argument) =>
  argument.length > 1 && argument[0] === '-';

/**
 * @param {[string, any]} entry
 * @returns {[string, Option]}
 */
function checkOption([name, given]) {
  const path = `options.${name}`;
  checkObject(given, path);
  const option = own(given);
  const { type, short, multiple } = option;
  if (type !== 'string' && type !== 'boolean')
    throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  if ('short' in option) {
    checkType(short, `${path}.short`, 'string');
    if (short.length !== 1)
      throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if ('multiple' in option) checkType(multiple, `${path}.multiple`, 'boolean');
  if (option.default === undefined) return [name, option];
  if (!multiple) checkType(option.default, `${path}.default`, type);
  else checkList(option.default, `${path}.default`, type);
  return [name, option];
}

/**
 * @param {string[]} args
 * @param {Options} options
 */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let terminated = false;
  let next = 0;

  /**
   * @param {string} name
   * @param {string} rawName
   * @param {string} [inline] The value, if it is in the same argument.
   */
  function addOption(name, rawName, inline) {
    const index = next - 1;
    const takesNext =
      inline === undefined && options.get(name)?.type === 'string' && next < args.length;
    const value = takesNext ? args[next++] : inline;
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : !takesNext,
    });
  }

  while (next < args.length) {
    const index = next++;
    const argument = args[index];
    if (terminated || typeof argument !== 'string' || !looksLikeOption(argument)) {
      tokens.push({ kind: 'positional', index, value: argument });
    } else if (argument === '--') {
      tokens.push({ kind: 'option-terminator', index });
      terminated = true;
    } else if (argument.startsWith('--')) {
      const equals = argument.indexOf('=', 3);
      const rawName = equals < 0 ? argument : argument.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : argument.slice(equals + 1));
    } else {
      for (let at = 1; at < argument.length; at++) {
        const letter = argument[at];
        const [name = letter, option] =
          [...options].find(([, { short }]) => short === letter) ?? [];
        const takesRest =
          (option ?? options.get(name))?.type === 'string' && at + 1 < argument.length;
        addOption(name, `-${letter}`, takesRest ? argument.slice(at + 1) : undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

/**
 * Throws if an option is given in a way that does not suit its type.
 * @param {OptionToken} token
 * @param {Option} option
 */
function checkUsage({ name, rawName, value, inlineValue }, { type, short }) {
  const misuse = (/** @type {string} */ message) =>
    coded(TypeError, 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message);
  const spellings = `${short ? `-${short}, ` : ''}--${name}`;
  if (type === 'boolean') {
    if (value !== undefined) throw misuse(`Option '${spellings}' does not take an argument`);
  } else if (typeof value !== 'string') {
    throw misuse(`Option '${spellings} <value>' argument missing`);
  } else if (!inlineValue && looksLikeOption(value)) {
    const shortForm = rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`;
    throw misuse(
      `Option '${rawName}' argument is ambiguous.\n` +
        `Did you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use '--${name}=-XYZ'${shortForm}.`,
    );
  }
}

/**
 * @param {string} rawName
 * @param {boolean} allowPositionals
 */
function unknownOption(rawName, allowPositionals) {
  const advice =
    ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
    `as in '-- ${JSON.stringify(rawName)}`;
  return coded(
    TypeError,
    'ERR_PARSE_ARGS_UNKNOWN_OPTION',
    `Unknown option '${rawName}'${allowPositionals ? advice : ''}`,
  );
}

/** @param {object} [config] */
function parseArgs(config = {}) {
  const given = own(config);
  const args = given.args ?? process.argv.slice(2);
  const strict = given.strict ?? true;
  const allowPositionals = given.allowPositionals ?? !strict;
  const allowNegative = given.allowNegative ?? false;
  checkList(args, 'args');
  const switches = { strict, allowPositionals, tokens: given.tokens ?? false, allowNegative };
  for (const [name, value] of Object.entries(switches)) checkType(value, name, 'boolean');
  checkObject(given.options ?? {}, 'options');
  const options = new Map(Object.entries(given.options ?? {}).map(checkOption));

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const unexpected = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals)
        throw coded(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', unexpected);
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const negative = allowNegative && token.name.startsWith('no-') && token.value === undefined;
      if (negative) token.name = token.name.slice(3);
      const option = options.get(token.name);
      if (strict) {
        if (!option || (negative && option.type !== 'boolean'))
          throw unknownOption(token.rawName, allowPositionals);
        checkUsage(token, option);
      }
      const value = token.value ?? !negative;
      if (token.name === '__proto__') continue;
      if (option?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return switches.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };

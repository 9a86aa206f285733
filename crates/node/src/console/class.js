'use strict';
// `console.Console`, and how a console writes to a stream. The methods are in console/.

const { createMethods, wantsColour } = require('internal/console/binding');
const { coded, invalidArgValue } = require('internal/errors');
const { checkInteger, checkObject } = require('internal/validate');

/** @typedef {{ ignoreErrors: boolean, optionsFor(stream: object): object }} Settings */

const METHODS = Symbol('methods');
const hidden = { writable: true, configurable: true };

/**
 * A function rather than a class, because Node lets it be called without `new`.
 * @this {any}
 * @param {any} first The standard output stream, or all the options.
 * @param {any[]} rest The standard error stream, then `ignoreErrors`.
 * @returns {any}
 */
function Console(first, ...rest) {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this))
    return Reflect.construct(Console, [first, ...rest]);
  const positional = !first || typeof first.write === 'function';
  const options = positional ? { stdout: first, stderr: rest[0], ignoreErrors: rest[1] } : first;
  const { stdout, stderr = stdout, groupIndentation = 2 } = options;
  for (const [name, value] of Object.entries({ stdout, stderr })) {
    if (typeof value?.write !== 'function') {
      throw coded(
        TypeError,
        'ERR_CONSOLE_WRITABLE_STREAM',
        `Console expects a writable stream instance for ${name}`,
      );
    }
    Object.defineProperty(this, `_${name}`, { value, ...hidden });
  }
  checkInteger(groupIndentation, 'groupIndentation', 0, 1000);

  const methods = createMethods(this, settingsFrom(options), groupIndentation);
  Object.defineProperty(this, METHODS, { value: methods });
  for (const name of Object.keys(methods)) {
    const overridden = this[name] !== Reflect.get(Console.prototype, name);
    this[name] = overridden
      ? Object.defineProperty(this[name].bind(this), 'name', { value: name })
      : methods[name];
  }
}

/**
 * @param {{ ignoreErrors?: unknown, colorMode?: unknown, inspectOptions?: any }} options
 * @returns {Settings}
 */
function settingsFrom({ ignoreErrors = true, colorMode, inspectOptions }) {
  const automatic = colorMode === undefined || colorMode === 'auto';
  if (!automatic && typeof colorMode !== 'boolean') {
    throw invalidArgValue('colorMode', colorMode, "must be one of: 'auto', true, false");
  }
  if (inspectOptions !== undefined) checkObject(inspectOptions, 'options.inspectOptions');
  const perStream = inspectOptions instanceof Map;
  const all = perStream ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some((each) => each?.colors !== undefined)) {
    const message =
      'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
    throw coded(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  return {
    ignoreErrors: Boolean(ignoreErrors),
    optionsFor(stream) {
      const chosen = perStream ? inspectOptions.get(stream) : inspectOptions;
      const coloured =
        chosen?.colors === undefined && (automatic ? wantsColour(stream) : colorMode);
      return coloured ? { ...chosen, colors: true } : (chosen ?? {});
    },
  };
}

const standard = createMethods(require('console'), undefined, 2);
for (const name of Object.keys(standard)) {
  const forwarder = {
    /**
     * @this {any}
     * @param {unknown[]} args
     */
    [name](...args) {
      (this[METHODS] ?? standard)[name](...args);
    },
  };
  Object.assign(Console.prototype, forwarder);
}

Object.defineProperty(Console, Symbol.hasInstance, {
  value: (/** @type {any} */ value) =>
    value === require('console') || value?.[METHODS] !== undefined,
});

const ignore = () => {};
/** The streams that have failed once. Only a standard one can again, and that ends `| head`. */
const failed = new WeakSet();

/**
 * Writes to a stream, whose first failure does not reach the script unless it asked for that.
 * @param {any} stream
 * @param {string} text
 * @param {Settings} [settings]
 */
function write(stream, text, settings) {
  if (settings?.ignoreErrors === false) {
    stream.write(text);
    return;
  }
  try {
    // The stream emits its error after this callback.
    stream.write(text, (/** @type {unknown} */ error) => {
      if (!error || failed.has(stream)) return;
      failed.add(stream);
      if (stream.listenerCount('error') === 0) stream.once('error', ignore);
    });
  } catch (error) {
    if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded')
      throw error;
  }
}

module.exports = { Console, write };

'use strict';
// Checks what every way of starting a child is given, and turns it into one command.

const process = require('process');
const { signals } = require('internal/child_process/native');
const { coded, invalidArgType, invalidArgValue, outOfRange } = require('internal/errors');
const { checkInteger, checkObject, checkType } = require('internal/validate');

const DEFAULT_MAX_BUFFER = 1024 * 1024;
let hasWarnedOfShell = false;

/** @type {(value: unknown, name: string) => void} */
function refuseNul(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

/** @type {(value: unknown, name: string) => void} */
function checkText(value, name) {
  checkType(value, name, 'string');
  refuseNul(value, name);
}

/** @type {(path: any, name: string) => string} */
function pathOf(path, name) {
  if (path?.href && path.protocol) path = require('url').fileURLToPath(path);
  else if (path instanceof Uint8Array) path = require('buffer').Buffer.from(path).toString();
  if (typeof path !== 'string') throw invalidArgType(name, 'of type string or an instance of Buffer or URL', path);
  if (!path.includes('\0')) return path;
  throw invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
}

/** @type {(signal: any) => number} */
function signalNumber(signal) {
  const number = typeof signal === 'string' ? signals[signal.toUpperCase()] : signal;
  if (Object.values(signals).includes(number)) return number;
  throw coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
}

/**
 * How long a child may take, which is 0 for ever, and what then ends it.
 * @type {(options: any) => { timeout: number, signal: number }}
 */
function deadlineOf({ timeout, killSignal }) {
  checkInteger((timeout ??= 0), 'timeout', 0);
  if (typeof (killSignal ??= 'SIGTERM') !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', 'one of type string or number', killSignal);
  }
  return { timeout, signal: signalNumber(killSignal) };
}

/** @type {(options: any) => number} */
function maxBufferOf(options) {
  const most = 'maxBuffer' in options ? (options.maxBuffer ?? Infinity) : DEFAULT_MAX_BUFFER;
  checkType(most, 'options.maxBuffer', 'number');
  if (most >= 0) return most;
  throw outOfRange('options.maxBuffer', '>= 0', most);
}

/** @type {(env: any) => string[]} */
function pairsOf(env) {
  const pairs = [];
  // Inherited properties count.
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) [name, `${value}`].forEach((text) => refuseNul(text, `options.env['${name}']`));
    pairs.push(pair);
  }
  return pairs;
}

/** @param {any} options */
function checkSettings(options) {
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments']) {
    if (options[name] != null) checkType(options[name], `options.${name}`, 'boolean');
  }
  for (const name of ['uid', 'gid']) {
    if (options[name] != null) checkInteger(options[name], `options.${name}`, -(2 ** 31), 2 ** 31 - 1);
  }
  if (options.argv0 != null) checkText(options.argv0, 'options.argv0');
  const shell = options.shell ?? false;
  if (typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', 'one of type boolean or string', shell);
  }
  refuseNul(shell, 'options.shell');
}

function warnOfShell() {
  if (hasWarnedOfShell) return;
  hasWarnedOfShell = true;
  process.emitWarning(
    'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
      'as the arguments are not escaped, only concatenated.',
    'DeprecationWarning',
    'DEP0190',
  );
}

/**
 * Reads `(file[, args][, options])` into what `ChildProcess.prototype.spawn` takes.
 * This is the one place where words are joined for a shell.
 * @type {(file: any, args?: any, options?: any) => any}
 */
function settingsOf(file, args, options) {
  checkText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (!Array.isArray((args ??= []))) {
    checkObject(args, 'args');
    [args, options] = [[], args];
  }
  args.forEach((/** @type {unknown} */ arg, /** @type {number} */ at) => refuseNul(arg, `args[${at}]`));
  if (options !== undefined) checkObject(options, 'options');
  // What a script has put on Object.prototype must not choose a shell.
  const settings = { __proto__: null, ...options };
  if (settings.cwd != null) settings.cwd = pathOf(settings.cwd, 'options.cwd');
  checkSettings(settings);
  if (settings.shell) {
    if (args.length > 0) warnOfShell();
    args = ['-c', [file, ...args].join(' ')];
    file = settings.shell === true ? '/bin/sh' : settings.shell;
  }
  const envPairs = pairsOf(settings.env || process.env);
  return Object.assign(settings, { file, args: [settings.argv0 ?? file, ...args], envPairs });
}

/** @type {(settings: any, stdio: any[]) => import('internal/child_process/native').Command} */
const commandOf = ({ file, args, envPairs, cwd, detached, uid, gid }, stdio) => ({
  file,
  args: args ?? [file],
  env: envPairs ?? pairsOf(process.env),
  cwd: cwd ?? '',
  detached,
  uid,
  gid,
  stdio,
});

/** @type {(errno: number, syscall: string, settings?: any) => any} */
function spawnError(errno, syscall, settings) {
  const code = require('util').getSystemErrorName(errno);
  if (settings) syscall += ` ${settings.file}`;
  const error = Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
  return Object.assign(error, settings && { path: settings.file, spawnargs: settings.args?.slice(1) ?? [] });
}

module.exports = { checkText, commandOf, deadlineOf, maxBufferOf, pathOf, refuseNul, settingsOf, signalNumber, spawnError };

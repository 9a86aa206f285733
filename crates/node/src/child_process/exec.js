'use strict';
// `exec` and `execFile`, which gather a child's output for a callback.

const { Buffer } = require('buffer');
const { checkText, deadlineOf, maxBufferOf } = require('internal/child_process/options');
const { coded } = require('internal/errors');
const { clearTimeout, setTimeout } = require('internal/timers/originals');
const { checkObject, checkType } = require('internal/validate');

/** What `execFile` passes on to `spawn`. */
const PASSED_ON = ['argv0', 'cwd', 'env', 'gid', 'shell', 'signal', 'uid', 'windowsHide', 'windowsVerbatimArguments'];

/**
 * Reads `([args][, options][, callback])`.
 * @type {(...given: any[]) => { args: any[], options: any, callback?: Function }}
 */
function readArguments(...given) {
  if (given[0] != null && !Array.isArray(given[0])) {
    if (typeof given[0] !== 'function') checkObject(given[0], 'args');
    given.unshift(undefined);
  }
  if (typeof given[1] === 'function') given.splice(1, 0, undefined);
  const [args, options, callback] = given;
  if (options != null) checkObject(options, 'options');
  if (callback != null) checkType(callback, 'callback', 'function');
  return { args: args ?? [], options: { __proto__: null, ...options }, callback };
}

/** @type {(options: any) => any} */
const inShell = (options) => ({ ...options, shell: typeof options?.shell === 'string' ? options.shell : true });

/**
 * Keeps up to `most` bytes of a stream. Gives the function that joins them.
 * @type {(stream: any, most: number, onExcess: () => void) => () => string | Buffer}
 */
function gather(stream, most, onExcess) {
  /** @type {any[]} */
  const chunks = [];
  let room = most;
  stream?.on('data', (/** @type {string | Buffer} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    if ((room -= size) < 0) onExcess();
  });
  return () => (!stream || stream.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/** @type {(file: any, ...given: any[]) => any} */
function execFile(file, ...given) {
  const { args, options, callback } = readArguments(...given);
  const [{ timeout, signal }, most] = [deadlineOf(options), maxBufferOf(options)];
  const settings = Object.fromEntries(PASSED_ON.map((name) => [name, options[name]]));
  const child = require('internal/child_process/child').spawn(file, args, { ...settings, killSignal: signal });
  const encoding = 'encoding' in options ? options.encoding : 'utf8';
  /** @type {any} */
  let error = null;
  let [isDone, wasStopped] = [false, false];

  // A shell's own children may hold the pipes open long after it has gone.
  const hangUp = () => [child.stdout, child.stderr].forEach((stream) => stream?.destroy());
  function killChild() {
    wasStopped = true;
    hangUp();
    child.kill(signal);
  }
  const timer = timeout > 0 ? setTimeout(killChild, timeout) : undefined;
  const outputs = ['stdout', 'stderr'].map((name) => {
    if (Buffer.isEncoding(encoding)) child[name]?.setEncoding(encoding);
    return gather(child[name], most, () => {
      error ??= coded(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      killChild();
    });
  });

  /** @type {(code?: number | null, signal?: string | null) => void} */
  function finish(code, signal) {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    const [stdout, stderr] = outputs.map((join) => join());
    const cmd = [file, ...args].join(' ');
    if (!error && code !== 0) {
      const killed = child.killed || wasStopped;
      error = Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), { code, killed, signal });
    }
    callback?.(error && Object.assign(error, { cmd }), stdout, stderr);
  }
  return child.on('close', finish).on('error', (/** @type {Error} */ failure) => {
    error = failure;
    hangUp();
    finish();
  });
}

/** @type {(command: any, options?: any, callback?: any) => any} */
function exec(command, options, callback) {
  checkText(command, 'command');
  if (typeof options === 'function') [options, callback] = [undefined, options];
  // By way of the module, so that a test's stand-in for `execFile` is used.
  return require('child_process').execFile(command, inShell(options), callback);
}

for (const start of [exec, execFile]) {
  /** @param {any[]} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: any, stdout: unknown, stderr: unknown) => void} */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: /** @type {Function} */ (start)(...args, settle) });
  };
  const value = Object.defineProperty(promised, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value });
}

module.exports = { exec, execFile, inShell, readArguments };

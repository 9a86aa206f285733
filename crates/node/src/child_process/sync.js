'use strict';
// The forms that block until the child has ended.

const process = require('process');
const { Buffer } = require('buffer');
const { inShell, readArguments } = require('internal/child_process/exec');
const native = require('internal/child_process/native');
const { checkText, commandOf, deadlineOf, maxBufferOf, settingsOf, spawnError } = require('internal/child_process/options');
const { slotsOf } = require('internal/child_process/stdio');
const { coded, invalidArgType } = require('internal/errors');

/** @type {(input: any, encoding: any) => unknown} */
function bytesOf(input, encoding) {
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (!input || ArrayBuffer.isView(input)) return input;
  const expected = 'of type string or an instance of Buffer, TypedArray, or DataView';
  throw invalidArgType('options.stdio[0]', expected, input);
}

/** @type {(file: any, args?: any, options?: any) => any} */
function spawnSync(file, args, options) {
  const settings = settingsOf(file, args, options);
  const encoding = settings.encoding && settings.encoding !== 'buffer' ? settings.encoding : undefined;
  const input = [bytesOf(settings.input, encoding)];
  const terms = { ...deadlineOf(settings), maxBuffer: maxBufferOf(settings), input };
  const slots = slotsOf(settings.stdio);
  if (slots.some((slot) => slot.isChannel)) {
    throw coded(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  }
  if (slots.some((slot) => slot.relay)) terms.maxBuffer = Infinity;
  const finished = native.run(commandOf(settings, slots.map((slot) => slot.source)), terms);
  if (typeof finished === 'number') {
    const error = spawnError(finished, 'spawnSync', settings);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  const { errno, status, signal, pid } = finished;
  const output = finished.output.map((bytes, at) => {
    const { source, relay } = slots[at];
    relay?.write(bytes);
    if (at === 0 || source !== 'pipe' || relay) return null;
    return encoding ? bytes.toString(encoding) : bytes;
  });
  const failure = errno < 0 && { error: spawnError(errno, 'spawnSync', settings) };
  return { ...failure, status, signal, output, pid, stdout: output[1], stderr: output[2] };
}

/** @type {(file: any, args: any[], options: any) => any} */
function outputOf(file, args, options) {
  const result = spawnSync(file, args, options);
  const { error, status, stdout, stderr } = result;
  if (!options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!error && status === 0) return stdout;
  const command = [options.argv0 ?? file, ...args].join(' ');
  const complaint = stderr?.length ? `\n${stderr}` : '';
  throw Object.assign(error ?? new Error(`Command failed: ${command}${complaint}`), result);
}

/** @type {(file: any, ...given: any[]) => any} */
function execFileSync(file, ...given) {
  const { args, options } = readArguments(...given);
  return outputOf(file, args, options);
}

/** @type {(command: any, options?: any) => any} */
function execSync(command, options) {
  checkText(command, 'command');
  return outputOf(command, [], inShell(options));
}

module.exports = { execFileSync, execSync, spawnSync };

'use strict';

const process = require('process');
const { unsupported } = require('internal/errors');
const { inherit } = require('internal/inherit');
const Writable = require('internal/stream/writable');
const terminal = require('internal/process/terminal');
const { checkInteger } = require('internal/validate');

/**
 * Standard output or error. Writes end at once, and it never really closes.
 * @this {any}
 * @param {number} descriptor
 */
function StandardOutput(descriptor) {
  if (descriptor !== 1 && descriptor !== 2)
    throw unsupported('tty.WriteStream on a descriptor other than 1 or 2');
  Writable.call(this);
  this.fd = descriptor;
}

inherit(StandardOutput, Writable, {
  /** @type {(chunk: Buffer, encoding: string, done: (error?: Error) => void) => void} */
  _write(chunk, _encoding, done) {
    done(terminal.write(this.fd, chunk));
  },

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    done(error);
    this._undestroy();
  },

  destroySoon() {
    return this.destroy();
  },

  // Output is written at once, so it never keeps the loop alive.
  ref() {
    return this;
  },

  unref() {
    return this;
  },
});

/**
 * Standard output or error on a terminal.
 * @this {any}
 * @param {number} descriptor
 */
function WriteStream(descriptor) {
  StandardOutput.call(this, descriptor);
}

/**
 * The bits of colour that the environment says the terminal has.
 * @param {NodeJS.ProcessEnv} env
 */
function getColorDepth(env = process.env) {
  const { FORCE_COLOR: forced, COLORTERM: colors, TERM: name = '' } = env;
  if (forced !== undefined) return { '': 4, true: 4, 1: 4, 2: 8, 3: 24 }[forced] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || name === 'dumb') return 1;
  if (env.TMUX || colors === 'truecolor' || colors === '24bit' || /truecolor|kitty/.test(name))
    return 24;
  if (name.includes('256') || env.TERM_PROGRAM) return 8;
  return colors || /color|ansi|linux|^(xterm|screen|vt100|vt220|rxvt)/.test(name) ? 4 : 1;
}

inherit(WriteStream, StandardOutput, {
  isTTY: true,
  getColorDepth,

  /** @type {(count?: any, env?: NodeJS.ProcessEnv) => boolean} */
  hasColors(count = 16, env = undefined) {
    if (typeof count === 'object' && count !== null) [count, env] = [16, count];
    checkInteger(count, 'count', 2);
    return count <= 2 ** getColorDepth(env);
  },

  getWindowSize() {
    return [this.columns, this.rows];
  },
});

for (const name of /** @type {const} */ ([
  'clearLine',
  'clearScreenDown',
  'cursorTo',
  'moveCursor',
])) {
  /** @type {(this: any, ...args: any[]) => boolean} */
  WriteStream.prototype[name] = function (...args) {
    return Reflect.apply(require('internal/readline/cursor')[name], undefined, [this, ...args]);
  };
}

/**
 * Makes `process.stdout` or `process.stderr` a stream, if it is not one yet.
 * @param {any} stream
 * @param {any} shortcuts Its prototype, with a native `write` that bypasses the stream's state.
 * @returns {object} The prototype of its class.
 */
function complete(stream, shortcuts) {
  if (Object.hasOwn(stream, '_writableState')) return Object.getPrototypeOf(shortcuts);
  const Kind = shortcuts.isTTY ? WriteStream : StandardOutput;
  Object.setPrototypeOf(shortcuts, Kind.prototype);
  Kind.call(stream, stream.fd);
  // After any of these, the state matters.
  for (const name of ['cork', 'end', 'setDefaultEncoding']) {
    /** @type {(this: any, ...args: any[]) => any} */
    shortcuts[name] = function (...args) {
      terminal.divert(stream.fd);
      return Kind.prototype[name].apply(this, args);
    };
  }
  if (shortcuts.isTTY) process.on('SIGWINCH', () => stream.emit('resize'));
  return Kind.prototype;
}

module.exports = { WriteStream, complete };

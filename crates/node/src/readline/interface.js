'use strict';

const process = require('process');
const EventEmitter = require('events');
const { abortError, coded, invalidArgValue, outOfRange } = require('internal/errors');
const { onFirstArgument } = require('internal/event_target/awaiting');
const { onAbort } = require('internal/event_target/native');
const { inherit } = require('internal/inherit');
const { LineSplitter } = require('internal/readline/lines');
const { Listeners } = require('internal/stream/waiting');
const { checkInteger, checkList, checkSignal, checkType } = require('internal/validate');

const LEAST_CRLF_DELAY = 100;
/** An iterator with more lines than this unread pauses the input. */
const ITERATION = { close: ['close'], highWaterMark: 1024 };
const SESSION = Symbol('session');

/** @typedef {{ answer: (line: string) => void, reject?: (error: Error) => void, prompt: string }} Question */

/** What an interface does behind its public face: it takes input, and hands out lines. */
class Session {
  /** @param {any} reader */
  constructor(reader) {
    this.reader = reader;
    /**
     * The question that the next line answers, with the prompt to go back to.
     * @type {Question | null}
     */
    this.question = null;
    /** @type {any} */
    this.editor = null;
    this.splitter = new LineSplitter(reader);
    /** @type {AsyncIterableIterator<string> | undefined} */
    this.lines = undefined;
    this.listeners = new Listeners();
    /** @type {(() => void) | undefined} */
    this.forgetSignal = undefined;
  }

  start() {
    const { reader, listeners } = this;
    const { input, output } = reader;
    listeners.add(input, 'error', (error) => reader.emit('error', error));
    if (reader.terminal) {
      const editor = (this.editor = new (require('internal/readline/editor'))(reader, this));
      require('internal/readline/keys')(input, reader);
      listeners.add(input, 'keypress', (text, key) => editor.press(text, key));
      input.setRawMode?.(true);
      if (output?.on) listeners.add(output, 'resize', () => editor.screen.redraw());
    } else {
      listeners.add(input, 'data', (chunk) => this.receive(chunk));
    }
    listeners.add(input, 'end', () => {
      const rest = reader.terminal ? reader.line : this.splitter.rest;
      if (rest) reader.emit('line', rest);
      reader.close();
    });
    input.resume();
  }

  /**
   * Leaves the terminal in its usual mode from `stop` until the process is continued.
   * @param {() => void} stop
   */
  lendTerminal(stop) {
    const { reader } = this;
    const setRaw = (/** @type {boolean} */ isRaw) => reader.input.setRawMode?.(isRaw);
    const takeBack = () => {
      if (!reader.paused && reader.pause()) reader.emit('SIGCONT');
      if (reader.closed) return;
      setRaw(true);
      this.editor.screen.redraw();
    };
    this.listeners.add(process, 'SIGCONT', takeBack, process.once);
    setRaw(false);
    stop();
  }

  /** @param {any} chunk */
  receive(chunk) {
    if (chunk === undefined) return;
    const lines = this.splitter.add(chunk);
    for (let i = 0, count = lines.length; i < count; i++) {
      // This is `deliver`, without the cost of a call for every line of a large file.
      if (this.question === null) this.reader.emit('line', lines[i]);
      else this.deliver(lines[i]);
    }
  }

  /** @param {string} line */
  deliver(line) {
    if (this.question === null) this.reader.emit('line', line);
    else this.withdraw()?.answer(line);
  }

  /**
   * @param {string} query
   * @param {AbortSignal | undefined} signal
   * @param {(line: string) => void} answer
   * @param {(error: Error) => void} [reject]
   */
  ask(query, signal, answer, reject) {
    const { reader } = this;
    checkSignal(signal, 'options.signal');
    if (signal?.aborted) return reject?.(abortError(signal.reason));
    checkOpen(reader);
    const forgetSignal = signal && onAbort(signal, () => {
      if (this.withdraw()) reader.clearLine();
      reject?.(abortError(signal.reason));
    });
    if (this.question === null) {
      const onLine = (/** @type {string} */ line) => {
        forgetSignal?.();
        answer(line);
      };
      this.question = { answer: onLine, reject, prompt: reader.getPrompt() };
      reader.setPrompt(query);
    }
    reader.prompt();
  }

  withdraw() {
    const { question } = this;
    this.question = null;
    if (question) this.reader.setPrompt(question.prompt);
    return question;
  }

  /**
   * Closes at the user's keystroke, which also fails a promised question.
   * @param {string} keys
   */
  quit(keys) {
    this.reader.close();
    this.question?.reject?.(Object.assign(abortError(), { message: `Aborted with ${keys}` }));
  }
}

/** @param {any} reader */
function checkOpen(reader) {
  if (reader.closed) throw coded(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

/**
 * The fields of a new interface.
 * @param {any} options
 */
function settingsOf(options) {
  const { input, output, completer, history = [], historySize = 30, tabSize = 8 } = options;
  const { escapeCodeTimeout = 500, prompt = '> ', crlfDelay } = options;
  if (completer !== undefined && typeof completer !== 'function')
    throw invalidArgValue('completer', completer);
  checkList(history, 'history');
  checkType(historySize, 'size', 'number');
  if (!(historySize >= 0)) throw outOfRange('size', '>= 0', historySize);
  checkInteger(tabSize, 'tabSize', 1, 2 ** 32 - 1);
  if (!Number.isFinite(escapeCodeTimeout))
    throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  checkSignal(options.signal || undefined, 'options.signal');
  return {
    input,
    output,
    completer,
    terminal: Boolean(options.terminal === undefined ? output?.isTTY : options.terminal),
    crlfDelay: Math.max(LEAST_CRLF_DELAY, crlfDelay || 0),
    escapeCodeTimeout,
    tabSize,
    history,
    historySize,
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    isCompletionEnabled: true,
    line: '',
    _prompt: prompt,
  };
}

/**
 * What the interfaces of `readline` and `readline/promises` share: everything but `question`.
 * @this {any}
 * @param {any} input A stream, or all the options.
 * @param {any} [output]
 * @param {any} [completer]
 * @param {any} [terminal]
 */
function LineReader(input, output, completer, terminal) {
  const options = input?.input ? input : { input, output, completer, terminal };
  /** @type {Function} */ (EventEmitter).call(this);
  Object.assign(this, settingsOf(options));
  const session = new Session(this);
  Object.defineProperty(this, SESSION, { value: session });
  session.start();

  const { signal } = options;
  const close = () => /** @type {any} */ (this).close();
  if (signal?.aborted) process.nextTick(close);
  else if (signal) session.forgetSignal = onAbort(signal, close);
}

/** @type {(reader: any) => any} */
const screenOf = (reader) =>
  reader[SESSION].editor?.screen ?? new (require('internal/readline/screen'))(reader);

inherit(LineReader, EventEmitter, {
  get columns() {
    return this.output?.columns || Infinity;
  },

  getPrompt() {
    return this._prompt;
  },

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  /** @param {boolean} [preserveCursor] */
  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    screenOf(this).redraw();
  },

  /**
   * All text goes through here, and scripts replace it to hide a password.
   * @param {string} text
   */
  _writeToOutput(text) {
    checkType(text, 'stringToWrite', 'string');
    this.output?.write(text);
  },

  _refreshLine() {
    screenOf(this).redraw();
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this[SESSION].listeners.remove();
    this[SESSION].forgetSignal?.();
    this.emit('close');
  },

  /** @type {(text: any, key?: any) => void} */
  write(text, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    const session = this[SESSION];
    if (session.editor) session.editor.press(text, key);
    else session.receive(text);
  },

  clearLine() {
    screenOf(this).leaveLine();
  },

  getCursorPos() {
    return screenOf(this).cursorPosition();
  },

  [Symbol.asyncIterator]() {
    return (this[SESSION].lines ??= onFirstArgument(this, 'line', ITERATION));
  },

  [Symbol.dispose]() {
    this.close();
  },
});

/** @type {(reader: any) => Session} */
const sessionOf = (reader) => reader[SESSION];

module.exports = { LineReader: /** @type {any} */ (LineReader), sessionOf };

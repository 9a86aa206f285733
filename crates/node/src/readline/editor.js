'use strict';

const process = require('process');
const History = require('internal/readline/history');
const { ReturnTracker } = require('internal/readline/lines');
const Screen = require('internal/readline/screen');
const { splitLines } = require('internal/process/terminal');

const MOST_KILLS = 32;
const MOST_UNDOS = 2048;

/** @typedef {{ line: string, cursor: number }} Snapshot */

/** Edits the line of an interface on a terminal, with Emacs's keys. */
class Editor extends ReturnTracker {
  /**
   * @param {any} reader
   * @param {any} session
   */
  constructor(reader, session) {
    super(reader);
    reader.cursor = 0;
    this.session = session;
    this.screen = new Screen(reader);
    /** The name of the previous key's action. */
    this.previous = '';
    this.history = new History(reader);
    /** @type {string[]} */
    this.kills = [];
    this.yanked = 0;
    /** @type {Snapshot[]} */
    this.undos = [];
    /** @type {Snapshot[]} */
    this.redos = [];
  }

  /** @type {(text: any, key?: any) => void} */
  press(text, key) {
    const chord = chordOf(key ?? {});
    if (chord === 'up' || chord === 'down') this.history.narrow(this.before);
    else this.history.widen();

    const followsReturn = this.expectsLineFeed();
    if (chord === 'return') this.sawReturn();
    if (chord === 'tab' && this.reader.completer && this.reader.isCompletionEnabled) {
      require('internal/readline/completion')(this, this.previous === 'tab');
    } else if (Object.hasOwn(BINDINGS, chord)) {
      if (chord !== 'enter' || !followsReturn) BINDINGS[chord](this);
    } else if (typeof text === 'string' && text !== '' && !key?.ctrl && !key?.meta) {
      this.type(text);
    }
    this.previous = chord;
  }

  /** The line up to the cursor. */
  get before() {
    return this.reader.line.slice(0, this.reader.cursor);
  }

  get after() {
    return this.reader.line.slice(this.reader.cursor);
  }

  /**
   * The index that is one character, word or line away from the cursor.
   * @param {keyof typeof REACHES} unit
   */
  reach(unit) {
    return this.reader.cursor + REACHES[unit](this);
  }

  /** @param {string} text */
  type(text) {
    splitLines(text).forEach((piece, index) => {
      if (index > 0) this.submit();
      if (piece !== '') this.insert(piece);
    });
  }

  /** @param {string} text */
  insert(text) {
    const { cursor, line } = this.reader;
    if (cursor < line.length) return this.replace(cursor, cursor, text);
    this.remember();
    this.screen.append(text);
  }

  /** @type {(start: number, end: number, text: string) => void} */
  replace(start, end, text) {
    const { line } = this.reader;
    this.remember();
    this.show({ line: line.slice(0, start) + text + line.slice(end), cursor: start + text.length });
  }

  /** @param {Snapshot} snapshot */
  show(snapshot) {
    Object.assign(this.reader, snapshot);
    this.screen.redraw();
  }

  /** @param {keyof typeof REACHES} unit */
  move(unit) {
    this.screen.moveTo(this.reach(unit));
  }

  /**
   * @param {keyof typeof REACHES} unit
   * @returns {string} What was removed.
   */
  remove(unit) {
    const { cursor, line } = this.reader;
    const [start, end] = [cursor, this.reach(unit)].sort((a, b) => a - b);
    if (start < end || unit.startsWith('line')) this.replace(start, end, '');
    return line.slice(start, end);
  }

  /**
   * Removes text, and keeps it for a yank.
   * @param {keyof typeof REACHES} unit
   */
  kill(unit) {
    const text = this.remove(unit);
    if (text === '' || text === this.kills[0]) return;
    this.kills = [text, ...this.kills].slice(0, MOST_KILLS);
    this.yanked = 0;
  }

  yank() {
    if (this.kills.length > 0) this.insert(this.kills[this.yanked]);
  }

  /** Swaps what was just yanked for the kill before it. */
  yankOlder() {
    const { kills, reader } = this;
    if (kills.length < 2 || !this.previous.endsWith('+y')) return;
    const start = reader.cursor - kills[this.yanked].length;
    this.yanked = (this.yanked + 1) % kills.length;
    this.replace(start, reader.cursor, kills[this.yanked]);
  }

  snapshot() {
    return { line: this.reader.line, cursor: this.reader.cursor };
  }

  remember() {
    if (this.undos.push(this.snapshot()) > 2 * MOST_UNDOS) this.undos.splice(0, MOST_UNDOS);
  }

  /** @type {(from: Snapshot[], to: Snapshot[]) => void} */
  restore(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push(this.snapshot());
    this.show(snapshot);
  }

  /** @param {'older' | 'newer'} direction */
  recall(direction) {
    const { line } = this.reader;
    const entry = this.history.step(direction, line);
    if (entry !== undefined) this.replace(0, line.length, entry);
  }

  submit() {
    const { line } = this.reader;
    this.history.record(line);
    this.undos = [];
    this.redos = [];
    this.screen.leaveLine();
    this.session.deliver(line);
  }

  interrupt() {
    if (!this.reader.emit('SIGINT')) this.session.quit('Ctrl+C');
  }

  /** Stops the process as the terminal itself would, were it not raw. */
  suspend() {
    if (this.reader.emit('SIGTSTP')) return;
    this.session.lendTerminal(() => process.kill(process.pid, 'SIGTSTP'));
  }
}

/** @type {(key: any) => string} */
function chordOf({ name, ctrl, meta, shift, sequence }) {
  if (sequence === '\x1f') return 'undo';
  if (sequence === '\x1e') return 'redo';
  if (ctrl) return `ctrl+${shift ? 'shift+' : ''}${name}`;
  return meta ? `meta+${name}` : String(name);
}

/** @type {(pattern: RegExp, text: string) => number} */
const lengthOf = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;

/** How far each unit extends from the cursor. */
const REACHES = /** @satisfies {Record<string, (editor: Editor) => number>} */ ({
  characterLeft: ({ before }) => -lengthOf(/[^]$/u, before.slice(-2)),
  characterRight: ({ after }) => lengthOf(/^[^]/u, after),
  wordLeft: ({ before }) => -lengthOf(/^\s*(\w+|[^\w\s]+)?/, [...before].reverse().join('')),
  wordRight: ({ after }) => lengthOf(/^(\w+|[^\w\s]+)?\s*/, after),
  lineLeft: ({ before }) => -before.length,
  lineRight: ({ after }) => after.length,
});

/** @type {[chords: string, action: (editor: Editor) => unknown][]} */
const ACTIONS = [
  ['return enter', (editor) => editor.submit()],
  ['left ctrl+b', (editor) => editor.move('characterLeft')],
  ['right ctrl+f', (editor) => editor.move('characterRight')],
  ['ctrl+left meta+b', (editor) => editor.move('wordLeft')],
  ['ctrl+right meta+f', (editor) => editor.move('wordRight')],
  ['home ctrl+a', (editor) => editor.move('lineLeft')],
  ['end ctrl+e', (editor) => editor.move('lineRight')],
  ['backspace ctrl+h', (editor) => editor.remove('characterLeft')],
  ['delete', (editor) => editor.remove('characterRight')],
  [
    'ctrl+d',
    (editor) =>
      editor.reader.line ? editor.remove('characterRight') : editor.session.quit('Ctrl+D'),
  ],
  ['ctrl+w ctrl+backspace meta+backspace', (editor) => editor.remove('wordLeft')],
  ['ctrl+delete meta+d meta+delete', (editor) => editor.remove('wordRight')],
  ['ctrl+u ctrl+shift+backspace', (editor) => editor.kill('lineLeft')],
  ['ctrl+k ctrl+shift+delete', (editor) => editor.kill('lineRight')],
  ['ctrl+y', (editor) => editor.yank()],
  ['meta+y', (editor) => editor.yankOlder()],
  ['undo', (editor) => editor.restore(editor.undos, editor.redos)],
  ['redo', (editor) => editor.restore(editor.redos, editor.undos)],
  ['up ctrl+p', (editor) => editor.recall('older')],
  ['down ctrl+n', (editor) => editor.recall('newer')],
  ['ctrl+l', (editor) => editor.screen.clear()],
  ['ctrl+c', (editor) => editor.interrupt()],
  ['ctrl+z', (editor) => editor.suspend()],
];

const BINDINGS = Object.fromEntries(
  ACTIONS.flatMap(([chords, action]) => chords.split(' ').map((chord) => [chord, action])),
);

module.exports = Editor;

'use strict';

const { width } = require('internal/process/terminal');

/** @param {string[]} words */
function commonPrefix([first = '', ...others]) {
  const parting = first.split('').findIndex((unit, at) => others.some((word) => word[at] !== unit));
  return parting < 0 ? first : first.slice(0, parting);
}

/**
 * Lays the candidates out in columns. An empty one separates groups.
 * @type {(candidates: string[], columns: number) => string}
 */
function tabulate(candidates, columns) {
  const cell = candidates.reduce((most, word) => Math.max(most, width(word)), 0) + 2;
  const perRow = columns === Infinity ? 1 : Math.floor(columns / cell) || 1;
  /** @type {string[][]} */
  const rows = [[]];
  for (const word of candidates) {
    if (word === '') rows.push([], []);
    else if (rows[rows.length - 1].length < perRow) rows[rows.length - 1].push(word);
    else rows.push([word]);
  }
  /** @type {(word: string, index: number, row: string[]) => string} */
  const pad = (word, index, row) =>
    index === row.length - 1 ? word : word + ' '.repeat(cell - width(word));
  const ending = rows[rows.length - 1].length > 0 ? '\r\n\r\n' : '\r\n';
  return `\r\n${rows.map((row) => row.map(pad).join('')).join('\r\n')}${ending}`;
}

/** @type {(editor: any, result: [string[], string], lists: boolean) => void} */
function apply(editor, [candidates, stem], lists) {
  const { reader } = editor;
  if (!candidates?.length) return;
  const prefix = commonPrefix(candidates.filter((word) => word !== ''));
  if (prefix.startsWith(stem) && prefix.length > stem.length) {
    editor.insert(prefix.slice(stem.length));
  } else if (!stem.startsWith(prefix)) {
    editor.replace(reader.cursor - stem.length, reader.cursor, prefix);
  } else if (lists) {
    reader._writeToOutput(tabulate(candidates, reader.columns));
    editor.screen.redraw();
  }
}

/**
 * Completes the text before the cursor. A completer calls back, or returns a result or a promise.
 * @param {any} editor
 * @param {boolean} lists Whether to show the candidates, if there are several.
 */
function complete(editor, lists) {
  const { reader } = editor;
  /** @type {(error: any, result?: any) => void} */
  const done = (error, result) => {
    if (reader.closed) return;
    reader.resume();
    if (error) reader._writeToOutput(`Tab completion error: ${require('util').inspect(error)}`);
    else apply(editor, result, lists);
  };
  reader.pause();
  if (reader.completer.length === 2) return void reader.completer(editor.before, done);
  const result = reader.completer(editor.before);
  if (typeof result?.then === 'function')
    result.then((/** @type {any} */ value) => done(null, value), done);
  else done(null, result);
}

module.exports = complete;

'use strict';

/**
 * The lines entered so far, newest first, and a walk through them. Both are public, as the
 * interface's `history` and `historyIndex`. The walk is at -1 before the newest line, and at the
 * length past the oldest.
 */
class History {
  /**
   * What the lines of a walk must start with.
   * @type {string | undefined}
   */
  #prefix;

  /** @param {any} reader */
  constructor(reader) {
    this.reader = reader;
  }

  /** @param {string} typed Counts only as the walk begins. */
  narrow(typed) {
    this.#prefix ??= typed;
  }

  widen() {
    this.#prefix = undefined;
    if (this.reader.historyIndex === this.reader.history.length) this.reader.historyIndex = -1;
  }

  /**
   * Walks to the nearest line that would change what is shown.
   * @param {'older' | 'newer'} direction
   * @param {string} shown
   * @returns {string | undefined} That line, the prefix on leaving the list, or nothing if outside it.
   */
  step(direction, shown) {
    const { reader } = this;
    /** @type {{ history: string[], historyIndex: number }} */
    const { history, historyIndex: from } = reader;
    const prefix = this.#prefix ?? '';
    const exit = direction === 'older' ? history.length : -1;
    if (from === exit || history.length === 0) return undefined;
    const stops = [...history.keys()].filter((at) => history[at] !== shown && history[at].startsWith(prefix));
    const stop = direction === 'older' ? stops.find((at) => at > from) : stops.findLast((at) => at < from);
    reader.historyIndex = stop ?? exit;
    return stop === undefined ? prefix : history[stop];
  }

  /** @param {string} line */
  record(line) {
    const { reader } = this;
    /** @type {{ history: string[], historySize: number }} */
    const { history, historySize } = reader;
    if (line.trim() === '' || historySize === 0) return;
    // The line takes the place of its twin, or else of the oldest in a full list, and moves to the front.
    const twin = history.indexOf(line);
    const isMoved = twin === 0 || (twin > 0 && reader.removeHistoryDuplicates);
    history.splice(isMoved ? twin : Math.max(historySize, history.length) - 1, 1);
    history.unshift(line);
    reader.historyIndex = -1;
    reader.emit('history', history);
  }
}

module.exports = History;

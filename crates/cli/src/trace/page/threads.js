// A page steps through one thread, which its address names. The others have a lane on the time axis.
/* global byId, element */
/* exported Threads */

class Threads {
  /** @type {Map<number, string>} The name of each that has run, by number. */
  names = new Map([[0, 'main thread']]);

  /** @param {Line[]} lines Those of all threads. */
  constructor(lines) {
    this.lines = lines;
    const busy = new Set(lines.filter(({ event }) => event === 'run').map(({ thread }) => thread));
    for (const { event, thread, name } of lines) {
      if (event === 'thread' && thread && busy.has(thread))
        this.names.set(thread, `worker ${thread}${name ? ` (${name})` : ''}`);
    }
    const query = new URLSearchParams(location.search);
    this.shown = this.names.has(Number(query.get('thread'))) ? Number(query.get('thread')) : 0;
    /** The time at which the reader came from another thread. */
    this.arrival = query.has('at') ? Number(query.get('at')) : undefined;
  }

  /**
   * One thread's lines, between the first and last of the run.
   * @param {number} thread
   */
  linesOf(thread) {
    const isOfAll = (/** @type {Line} */ { event }) => ['start', 'omitted', 'end'].includes(event);
    return this.lines.filter(
      (line) => isOfAll(line) || ((line.thread ?? 0) === thread && line.event !== 'thread'),
    );
  }

  /**
   * @param {number} thread
   * @param {number} millis
   */
  visit(thread, millis) {
    location.assign(`?thread=${thread}&at=${millis}`);
  }

  /** @param {() => number} now */
  offer(now) {
    const menu = /** @type {HTMLSelectElement} */ (byId('thread'));
    menu.hidden = this.names.size === 1;
    for (const [value, name] of this.names) menu.append(element('option', { value }, name));
    menu.value = String(this.shown);
    menu.addEventListener('change', () => this.visit(Number(menu.value), now()));
  }
}

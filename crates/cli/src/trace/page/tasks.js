// What a browser's task queue, next frame and timers hold at any step.
/* global ENTRIES_SHOWN */
/* exported TaskHistory, isBrowserStep */

/** Most urgent first. */
const PRIORITIES = [
  'user-blocking continuation',
  'user-blocking',
  'user-visible continuation',
  'user-visible',
  'background continuation',
  'background',
  'idle',
];

/**
 * Whether the browser's picture changes at a line that would be a step in Node's.
 * @param {Line} line
 * @param {Work} [work]
 */
function isBrowserStep({ event, duration }, work) {
  if (event === 'queue') return work?.kind !== 'task' && work?.kind !== 'frame';
  // With no delay, it is shown as it joins the task queue.
  if (event === 'arm') return duration > 0 || work?.kind === 'frame';
  if (event === 'ready') return work?.kind !== 'frame';
  return !event.startsWith('list-');
}

class TaskHistory {
  /**
   * Each has its `order` of joining, which outlasts a change of priority.
   * @type {(Stay & { order: number })[]}
   */
  #stays = [];
  /** @type {Map<Line, Stay | undefined>} Where its work was before each line that moves it. */
  origins = new Map();

  /** @param {Line[]} lines */
  constructor(lines) {
    /** @type {Map<string, Line>} */
    const works = new Map();
    /** @type {Map<string, Stay & { order: number }>} */
    const waiting = new Map();
    lines.forEach((line, index) => {
      const { event, id, due, priority } = line;
      if (event === 'queue') works.set(id, line);
      const [work, old] = [works.get(id), waiting.get(id)];
      if (!work || !['arm', 'ready', 'run', 'cancel'].includes(event)) return;
      if (event === 'ready' && work.kind === 'frame') return;
      this.origins.set(line, old);
      if (old) old.to = index;
      waiting.delete(id);
      if (event === 'run' || event === 'cancel') return;
      const queue = event === 'ready' ? 'task' : work.kind === 'frame' ? 'frame' : 'timer';
      const order = old?.queue === 'task' && queue === 'task' ? old.order : index;
      const stay = { work, queue, from: index, to: Infinity, due, priority, order };
      this.#stays.push(stay);
      waiting.set(id, stay);
    });
  }

  /**
   * One of `task`, `frame` and `timer`, in the order in which it will be taken.
   * @param {string} name
   * @param {Step} step
   * @returns {Queue}
   */
  queueAt(name, { index }) {
    /** @param {Stay} stay */
    const rank = ({ priority, due }) => (priority ? PRIORITIES.indexOf(priority) : Math.floor(due ?? 0));
    const all = this.#stays
      .filter(({ queue, from, to }) => queue === name && from <= index && index < to)
      .sort((a, b) => rank(a) - rank(b) || a.order - b.order);
    return { first: all.slice(0, ENTRIES_SHOWN), total: all.length };
  }
}

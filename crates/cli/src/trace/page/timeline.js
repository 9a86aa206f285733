// Cuts a trace into steps, and says what the loop held at any of them.
/* global detail, foldedInto, heapOf, hue, isBrowserStep */
/* exported ENTRIES_SHOWN, Timeline, isShown */

/**
 * @typedef {object} Step
 * @property {number} index Of its line in the trace.
 * @property {Line} line
 * @property {Work} [work] What the line is about.
 * @property {Line} [running]
 * @property {Line} [previous] The callback that ended last.
 * @property {Frame} [top] The top of the stack, above the running callback.
 * @property {boolean} isWaiting Whether the call that it pops has only stopped at an `await`.
 * @property {boolean} isNew Whether the timer, task or frame callback was only just created.
 * @property {boolean} makesList
 * @property {string} phase
 * @property {number} iteration
 * @property {number} printed How many pieces of output there are so far.
 */
/**
 * The time that work spends in one queue or list, as indexes of lines.
 * @typedef {{ work: Work, queue: string | number, from: number, to: number, due?: number, priority?: string }} Stay
 */
/** @typedef {{ call: Line, index: number, depth: number, below?: Frame }} Frame */
/** @typedef {{ first: Stay[], total: number }} Queue */

/** So many entries of a queue are drawn. */
const ENTRIES_SHOWN = 12;
const UNEVENTFUL = new Set([
  'start',
  'source',
  'iteration',
  'phase',
  'pass',
  'list-create',
  'omitted',
]);

/**
 * Whether stepping stops here, with the detail that the reader has chosen.
 * @param {Step} step
 */
function isShown({ line, work }) {
  const isBrief = line.event === 'done' && line.took < 1;
  if (!detail.calls && (isBrief || ['call', 'return'].includes(line.event))) return false;
  const isMinor = work && ['tick', 'microtask', 'await'].includes(work.kind);
  return !(isMinor && foldedInto(work) && (isBrief || line.event !== 'done'));
}

class Timeline {
  /** @type {Step[]} */
  steps = [];
  /** @type {Map<string, string[]>} */
  sources = new Map();
  /** The first file that is no package's. */
  entry = '';
  /** @type {Line[]} */
  output = [];
  /** @type {Stay[]} */
  #stays = [];
  /** @type {Map<string, Stay>} */
  #waiting = new Map();
  /** @type {Map<string, Step[]>} */
  #references = new Map();

  /** @param {Line[]} lines */
  constructor(lines) {
    this.lines = lines;
    this.header = lines[0];
    this.omitted = lines.at(-2)?.event === 'omitted' ? lines[lines.length - 2].count : 0;
    /** @type {Map<string, Line>} */
    const works = new Map();
    /** @type {Pick<Step, 'running' | 'previous' | 'top' | 'phase' | 'iteration'>} */
    const now = { phase: 'start', iteration: 0 };
    // Any other was taken by a listener, and so never printed.
    const hasFailed = lines.at(-1)?.reason === 'error' && !this.omitted;
    this.fatal = lines.findLast(({ event }) => hasFailed && event === 'throw');
    /** @type {Frame | undefined} */
    let suspended;
    /** @type {Line | undefined} */
    let newest;
    lines.forEach((line, index) => {
      const { event } = line;
      if (event === 'source')
        this.sources.set(line.file ?? '', line.text.trimEnd().split(/\r\n|[\n\r\u2028\u2029]/));
      if (!line.package) this.entry ||= (event !== 'source' && line.file) || '';
      if (event === 'iteration') now.iteration = line.number;
      if (event === 'phase') now.phase = line.phase;
      if (event === 'drained' || (event === 'end' && line.reason === 'exit' && !this.omitted))
        now.phase = 'exit';
      if (event === 'queue' || event === 'run') works.set(line.id, line);
      if (event === 'suspend') works.set(line.id, { ...line, kind: 'await', name: line.name || 'await' });
      if (event === 'output' || line === this.fatal) this.output.push(line);

      const isWaiting = event === 'return' && now.top === suspended;
      if (event === 'run') now.running = line;
      if (event === 'call')
        now.top = { call: line, index, depth: (now.top?.depth ?? 0) + 1, below: now.top };
      if (event === 'return') now.top = now.top?.below;
      if (event === 'suspend') suspended = now.top;
      if (event === 'done') [now.previous, now.running, now.top] = [now.running, undefined, undefined];

      const work = works.get(line.id);
      if (event === 'queue') newest = line;
      else if (!['list-create', 'arm', 'ready', 'reason'].includes(event)) newest = undefined;
      const isNew = ['arm', 'ready'].includes(event) && work === newest;
      if (work) this.#move(work, line, index);
      if (this.#isStep(line) && (this.header.model !== 'browser' || isBrowserStep(line, work))) {
        const makesList = lines[index - 1].event === 'list-create';
        const printed = this.output.length;
        const step = { index, line, work, isNew, isWaiting, makesList, printed, ...now };
        this.steps.push(step);
        if (event === 'ref') this.#noteReference(step);
      }
    });
    this.entry ||= [...this.sources.keys()][0] ?? '';
  }

  /** @param {Step} step */
  #noteReference(step) {
    const changes = this.#references.get(step.line.id) ?? [];
    changes.push(step);
    this.#references.set(step.line.id, changes);
  }

  /** @param {Line} line */
  #isStep(line) {
    if (line.event === 'queue') return line.kind !== 'timer';
    // A call of what is built in, or of a package, is seen in the steps that happen inside it.
    if (line.event === 'call' || line.event === 'return') return !!line.start && !line.start.package;
    if (line.event === 'wait') return line.until === null || line.until > line.time;
    return !UNEVENTFUL.has(line.event);
  }

  /**
   * @param {Work} work
   * @param {Line} line
   * @param {number} index
   */
  #move(work, { event, duration, due, resumes }, index) {
    const leaves =
      event === 'arm' || event === 'cancel' || (event === 'run' && work.kind !== 'handle');
    const stay = this.#waiting.get(leaves ? work.id : (resumes ?? ''));
    if (stay) {
      stay.to = index;
      this.#waiting.delete(stay.work.id);
    }
    if (event === 'suspend' || event === (work.kind === 'timer' ? 'arm' : 'queue')) {
      const next = { work, queue: duration ?? hue(work), from: index, to: Infinity, due };
      this.#stays.push(next);
      this.#waiting.set(work.id, next);
    }
  }

  /**
   * The queues by name and the timer lists by duration.
   * @param {Step} step
   */
  queuesAt({ index }) {
    /** @type {Map<string | number, Queue>} */
    const queues = new Map();
    for (const stay of this.#stays) {
      if (stay.from > index) break;
      if (stay.to <= index) continue;
      let queue = queues.get(stay.queue);
      if (!queue) queues.set(stay.queue, (queue = { first: [], total: 0 }));
      if (queue.total++ < ENTRIES_SHOWN) queue.first.push(stay);
    }
    return queues;
  }

  /** @param {Step} step */
  heapAt({ index }) {
    /** @type {Map<number, List>} */
    const lists = new Map();
    for (const line of this.lines.slice(0, index + 1)) {
      if (line.event === 'list-drop') lists.delete(line.duration);
      else if (line.event.startsWith('list-')) lists.set(line.duration, line);
    }
    return heapOf(lists.values());
  }

  /**
   * @param {Work} work
   * @param {Step} step
   */
  isReferenced(work, { index }) {
    return (
      this.#references.get(work.id)?.findLast((step) => step.index <= index)?.line.referenced ??
      true
    );
  }
}

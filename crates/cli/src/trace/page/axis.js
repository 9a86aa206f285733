// The time axis: a lane for each queue with a mark for each callback, one for lateness, and one for
// each other thread.
/* global byId, hue, time */
/* exported Axis */

/** @type {Record<string, string>} */
const LANES = {
  script: 'script',
  tick: 'ticks',
  microtask: 'microtasks',
  timer: 'timers',
  task: 'tasks',
  frame: 'frames',
  late: 'lateness',
  immediate: 'immediates',
  io: 'I/O',
};

/** So many other threads have a lane. */
const THREADS_SHOWN = 8;

/** @typedef {{ run: Line, took: number }} Run */

/** @param {Line[]} lines One thread's. */
function runsOf(lines) {
  /** @type {Run[]} */
  const runs = [];
  for (const line of lines) {
    if (line.event === 'run') runs.push({ run: line, took: 0 });
    if (line.event === 'done') runs[runs.length - 1].took = line.took;
  }
  return runs;
}

class Axis {
  #canvas = /** @type {HTMLCanvasElement} */ (byId('marks'));
  #left = 0;
  #width = 1;
  #top = 0;
  #laneHeight = 1;

  /**
   * @param {Timeline} timeline
   * @param {Threads} threads
   */
  constructor({ lines, steps, omitted }, threads) {
    this.runs = runsOf(lines);
    this.others = [...threads.names.keys()]
      .filter((thread) => thread !== threads.shown)
      .slice(0, THREADS_SHOWN)
      .map((thread) => ({ thread, runs: runsOf(threads.linesOf(thread)) }));
    const used = new Set(this.runs.map(({ run }) => hue(run)));
    this.late = this.runs.map(({ run }) => run).filter((run) => run.late >= 1);
    if (this.late.length) used.add('late');
    this.lanes = Object.keys(LANES).filter((lane) => used.has(lane));
    this.end = Math.max(1, steps.at(omitted ? -2 : -1)?.line.time ?? 0);
  }

  /** @param {number} millis */
  #x(millis) {
    return this.#left + Math.min(1, millis / this.end) * this.#width;
  }

  /** @param {number} clientX */
  timeAt(clientX) {
    return (
      ((clientX - this.#canvas.getBoundingClientRect().left - this.#left) / this.#width) * this.end
    );
  }

  /**
   * The other thread whose lane is at this height, if any.
   * @param {number} clientY
   */
  threadAt(clientY) {
    const y = clientY - this.#canvas.getBoundingClientRect().top - this.#top;
    return this.others[Math.floor(y / this.#laneHeight) - this.lanes.length]?.thread;
  }

  /** @param {number} millis */
  point(millis) {
    byId('cursor').style.left = `${this.#x(millis)}px`;
  }

  paint() {
    const canvas = this.#canvas;
    const style = getComputedStyle(canvas);
    /** @param {string} name A canvas cannot read `light-dark()`, but an element's colour can. */
    const colour = (name) => ((canvas.style.color = `var(--${name})`), style.color);
    const colours = Object.fromEntries(
      [...Object.keys(LANES), 'line', 'faint'].map((name) => [name, colour(name)]),
    );
    const em = parseFloat(style.fontSize);
    const [lane, top] = [0.95 * em, 0.35 * em];
    [this.#laneHeight, this.#top] = [lane, top];
    const bottom = top + (this.lanes.length + this.others.length) * lane;
    canvas.style.height = `${bottom + 1.25 * em}px`;
    [canvas.width, canvas.height] = [
      canvas.clientWidth * devicePixelRatio,
      canvas.clientHeight * devicePixelRatio,
    ];
    [this.#left, this.#width] = [6 * em, canvas.clientWidth - 8 * em];
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `${0.75 * em}px ${style.fontFamily}`;
    pen.textBaseline = 'middle';

    const rough = this.end / Math.max(1, this.#width / (6 * em));
    const power = 10 ** Math.floor(Math.log10(rough));
    const interval = Math.max(
      1,
      power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10),
    );
    pen.textAlign = 'center';
    for (let millis = 0; millis <= this.end; millis += interval) {
      pen.fillStyle = colours.line;
      pen.fillRect(this.#x(millis), top, 1, bottom - top);
      pen.fillStyle = colours.faint;
      pen.fillText(time(millis), this.#x(millis), bottom + 0.65 * em);
    }
    this.lanes.forEach((name, n) => {
      const middle = top + (n + 0.5) * lane;
      const runs = this.runs.filter(({ run }) => hue(run) === name);
      pen.fillStyle = colours[name];
      pen.textAlign = 'left';
      pen.fillText(LANES[name], 0.7 * em, middle);
      if (name === 'late') return this.#paintLateness(pen, middle);
      this.#paintRuns(pen, middle, runs, colours);
    });
    this.others.forEach(({ thread, runs }, n) => {
      const middle = top + (this.lanes.length + n + 0.5) * lane;
      pen.fillStyle = colours.faint;
      pen.textAlign = 'left';
      pen.fillText(thread ? `worker ${thread}` : 'main thread', 0.7 * em, middle);
      this.#paintRuns(pen, middle, runs, colours);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} middle
   * @param {Run[]} runs
   * @param {Record<string, string>} colours
   */
  #paintRuns(pen, middle, runs, colours) {
    let painted = 0;
    for (const { run, took } of runs) {
      const [from, to] = [this.#x(run.time) - 3, this.#x(run.time + took) + 3];
      if (to < painted + 0.5) continue;
      pen.fillStyle = colours[hue(run)];
      pen.fillRect(from, middle - 0.36 * this.#laneHeight, to - from, 0.72 * this.#laneHeight);
      painted = to;
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} middle
   */
  #paintLateness(pen, middle) {
    for (const run of this.late) {
      const [from, to] = [this.#x(run.due), this.#x(run.time)];
      pen.fillRect(from, middle - 1.5, to - from, 3);
      pen.fillRect(from - 1, middle - 5, 2, 10);
    }
    let labelled = 0;
    pen.textAlign = 'center';
    for (const run of this.late) {
      const [from, to] = [this.#x(run.due), this.#x(run.time)];
      if (from < labelled || to - from < 40) continue;
      const text = `${time(run.late)} late`;
      const width = pen.measureText(text).width + 8;
      if (to - from < width + 12) continue;
      pen.clearRect((from + to - width) / 2, middle - 5, width, 10);
      pen.fillText(text, (from + to) / 2, middle);
      labelled = to;
    }
  }
}

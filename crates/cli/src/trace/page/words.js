// The lines of the json trace, and what the page calls things.
/* exported time, count, hue, call, label, title */

/** @typedef {{ file?: string, line?: number }} Place */
/**
 * @typedef {Place & { id: string, kind: string, api: string, name: string, arguments?: string,
 *   parent: ?string,
 *   start?: Place }} Work
 */
/**
 * Any line. Each has only the fields of its own event.
 * @typedef {Work & { event: string, time: number, script: string, clock: string, model: string,
 *   text: string, stream: string, message: string, number: number, phase: string, until: ?number,
 *   duration: number, expiry: number, order: number, due: number, late: number, took: number,
 *   blocker?: Work & { runs: number, held: number }, referenced: boolean, reason: string,
 *   code: number, count: number, address: string, request?: string, choice: string, delay: number,
 *   effect?: string, state: string }} Line
 */

/** @param {number} millis */
function time(millis) {
  const whole = Math.floor(millis);
  if (whole < 10_000) return `${whole} ms`;
  const units = { d: whole / 86_400_000, h: (whole / 3_600_000) % 24, m: (whole / 60_000) % 60 };
  const parts = Object.entries(units).filter(([, amount]) => amount >= 1);
  const seconds = whole % 60_000 ? [`${(whole % 60_000) / 1000}s`] : [];
  return [...parts.map(([unit, amount]) => Math.floor(amount) + unit), ...seconds].join(' ');
}

/**
 * @param {number} number
 * @param {string} noun
 */
function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/**
 * The name of its colour, and of its queue unless it is a timer.
 * @param {Work} work
 */
function hue({ kind }) {
  return ['script', 'tick', 'microtask', 'timer', 'immediate'].includes(kind) ? kind : 'io';
}

/**
 * Its function's name, with any arguments.
 * @param {Work} work
 */
function call(work) {
  return work.arguments ? `${work.name}(${work.arguments})` : work.name;
}

/**
 * Such as `timer #3`.
 * @param {Work} work
 */
function label(work) {
  if (work.kind === 'script') return work.name;
  if (work.api === 'setInterval') return `interval ${work.id}`;
  return `${hue(work) === 'io' ? work.api : work.kind} ${work.id}`;
}

/**
 * Such as `timer #3: retry`.
 * @param {Work} work
 */
function title(work) {
  return work.kind === 'script' || work.name === '(built in)'
    ? label(work)
    : `${label(work)}: ${call(work)}`;
}

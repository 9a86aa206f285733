// The lines of the json trace, and what the page calls things.
/* exported detail, time, count, hue, shownPlace, foldedInto, call, label, title */

/** @typedef {{ file?: string, line?: number, package?: string, from?: Place, via?: string }} Place */
/**
 * @typedef {Place & { id: string, kind: string, api: string, name: string, arguments?: string,
 *   parent: ?string, start?: Place, resumes?: string }} Work
 */
/**
 * Any line. Each has only the fields of its own event.
 * @typedef {Work & { event: string, time: number, script: string, clock: string, model: string,
 *   text: string, stream: string, message: string, number: number, phase: string, until: ?number,
 *   duration: number, expiry: number, order: number, due: number, late: number, took: number,
 *   blocker?: Work & { runs: number, held: number }, referenced: boolean, reason: string,
 *   code: number, count: number, address: string, request?: string, choice: string, delay: number,
 *   effect?: string, state: string, about: string, priority: string, thread?: number }} Line
 */

/** @type {Record<string, string>} What the work of these APIs is called. */
const NOUNS = {
  setInterval: 'interval',
  requestAnimationFrame: 'frame callback',
  requestIdleCallback: 'idle callback',
  postMessage: 'message',
  yield: 'continuation',
  unhandledrejection: 'unhandledrejection',
  rejectionhandled: 'rejectionhandled',
};

/** What the reader has chosen to see: each call, and the inside of packages. */
const detail = { calls: true, packages: false };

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
  return ['script', 'tick', 'microtask', 'timer', 'immediate', 'await', 'task', 'frame'].includes(kind) ? kind : 'io';
}

/**
 * A line of a package is shown as the user's line that led to it.
 * @param {Place} place
 */
function shownPlace(place) {
  return (!detail.packages && place.from) || place;
}

/**
 * The package whose name stands for this work, if any.
 * @param {Work} work
 */
function foldedInto(work) {
  const place = work.start ?? work;
  return shownPlace(place) === place ? undefined : (place.via ?? place.package);
}

/**
 * Its function's name, with any arguments.
 * @param {Work} work
 */
function call(work) {
  if (foldedInto(work)) return `in ${foldedInto(work)}`;
  return work.arguments ? `${work.name}(${work.arguments})` : work.name;
}

/**
 * Such as `timer #3`.
 * @param {Work} work
 */
function label(work) {
  if (work.kind === 'script') return work.name;
  if (Object.hasOwn(NOUNS, work.api)) return `${NOUNS[work.api]} ${work.id}`;
  return `${hue(work) === 'io' ? work.api : work.kind} ${work.id}`;
}

/**
 * Such as `timer #3: retry`.
 * @param {Work} work
 */
function title(work) {
  if (foldedInto(work)) return `${label(work)} ${call(work)}`;
  return work.kind === 'script' || work.name === '(built in)'
    ? label(work)
    : `${label(work)}: ${call(work)}`;
}

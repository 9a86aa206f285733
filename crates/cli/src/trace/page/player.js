// Reads the trace and moves through it, by mouse, touch and keyboard.
/* global Axis, Threads, Timeline, byId, count, detail, draw, isShown, matcher, title */

const threads = new Threads(
  byId('events')
    .textContent.trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
const timeline = new Timeline(threads.linesOf(threads.shown));
const { steps } = timeline;
const axis = new Axis(timeline, threads);
const scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
const speed = /** @type {HTMLSelectElement} */ (byId('speed'));
const search = /** @type {HTMLInputElement} */ (byId('search'));
const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
let position = 0;
let playing = 0;
let bookmarking = 0;

/** @param {number} target */
function show(target) {
  position = Math.max(0, Math.min(steps.length - 1, target));
  draw(timeline, steps[position]);
  axis.point(steps[position].line.time);
  scrubber.valueAsNumber = position;
  byId('notice').textContent = '';
  byId('position').textContent = `${position + 1} / ${steps.length}`;
  byId('story').dataset.event = String(steps[position].index);
  // Browsers refuse a page that changes its address many times a second.
  clearTimeout(bookmarking);
  bookmarking = setTimeout(() => history.replaceState(null, '', `#${position + 1}`), 400);
}

function pause() {
  clearTimeout(playing);
  playing = 0;
  byId('play').textContent = 'Play';
}

/** @param {number} target */
function go(target) {
  pause();
  show(target);
}

/** @param {number} target */
function playFrom(target) {
  show(target);
  if (position === steps.length - 1) return pause();
  byId('play').textContent = 'Pause';
  playing = setTimeout(playFrom, Number(speed.value), nearest(1, isShown));
}

/**
 * The nearest step in a direction that passes `test`, or else the number just past that end.
 * @param {1 | -1} direction
 * @param {(step: Step) => boolean} test
 */
function nearest(direction, test) {
  let target = position + direction;
  while (steps[target] && !test(steps[target])) target += direction;
  return target;
}

/** @param {Step} step */
const isCallback = (step) => step.line.event === 'run' && isShown(step);

/** @param {string} text */
const notify = (text) => void (byId('notice').textContent = text);

/**
 * Goes round the steps that pass `test`.
 * @param {1 | -1} direction
 * @param {(step: Step) => boolean} test
 * @param {string} absent What to say if there is none.
 */
function cycle(direction, test, absent) {
  const found = steps.flatMap((step, n) => (test(step) ? [n] : []));
  if (!found.length) return notify(absent);
  const next = nearest(direction, test);
  go(steps[next] ? next : found[direction > 0 ? 0 : found.length - 1]);
  notify(`${found.indexOf(position) + 1} of ${found.length}`);
}

/**
 * Goes to where a callback or call started if it is on the stack, and else to what becomes of it.
 * @param {HTMLElement} chip
 */
function follow({ dataset: { id, index }, parentElement }) {
  if (index) return go(steps.findIndex((step) => step.index >= Number(index)));
  /** @param {Step} step */
  const isFate = ({ line }) =>
    (line.id === id || line.resumes === id) && ['run', 'cancel'].includes(line.event);
  if (parentElement?.id === 'running')
    return go(steps.findIndex(({ line }) => line === steps[position].running));
  const target = nearest(1, isFate);
  if (steps[target]) return go(target);
  const work = steps.find((step) => step.work?.id === id)?.work;
  if (work) notify(`${title(work)} does not run${timeline.omitted ? ' in this page' : ' after this'}`);
}

/** @param {number} wanted */
function seekTime(wanted) {
  /** @param {Step} step */
  const distance = (step) => Math.abs(step.line.time - wanted);
  /** @type {(best: number, step: Step, n: number) => number} */
  const closer = (best, step, n) =>
    isShown(step) && distance(step) < distance(steps[best]) ? n : best;
  go(steps.reduce(closer, 0));
}

const isDark = () => (root.dataset.theme ? root.dataset.theme === 'dark' : prefersDark.matches);

function repaint() {
  byId('theme').textContent = isDark() ? 'Light' : 'Dark';
  byId('large').ariaPressed = String(root.dataset.type === 'large');
  byId('show-calls').ariaPressed = String(detail.calls);
  byId('show-packages').ariaPressed = String(detail.packages);
  axis.paint();
  show(position);
}

/**
 * Keeps the theme and the type for the next visit, or recalls them.
 * @param {Record<string, string>} [choice]
 */
function dress(choice) {
  Object.assign(root.dataset, choice);
  try {
    if (choice) localStorage.setItem('jsrun', JSON.stringify(root.dataset));
    else Object.assign(root.dataset, JSON.parse(localStorage.getItem('jsrun') ?? '{}'));
  } catch {
    // A browser may deny a page its storage.
  }
  repaint();
}

/** @param {keyof typeof detail} name */
function toggle(name) {
  detail[name] = !detail[name];
  repaint();
}

/** @type {Record<string, () => void>} By the id of the button, if there is one. */
const ACTIONS = {
  first: () => go(0),
  last: () => go(Infinity),
  back: () => go(nearest(-1, isShown)),
  forward: () => go(nearest(1, isShown)),
  'previous-callback': () => go(nearest(-1, isCallback)),
  'next-callback': () => go(nearest(1, isCallback)),
  'next-late': () => cycle(1, ({ line }) => line.late >= 1, 'No timer runs late'),
  play: () => (playing ? pause() : playFrom(nearest(1, isShown) % steps.length)),
  search: () => search.select(),
  'show-calls': () => toggle('calls'),
  'show-packages': () => toggle('packages'),
  theme: () => dress({ theme: isDark() ? 'light' : 'dark' }),
  large: () => dress({ type: root.dataset.type === 'large' ? 'normal' : 'large' }),
};

/** @type {Record<string, string>} A presenter's remote sends the page keys. */
const KEYS = {
  ArrowLeft: 'back',
  ArrowRight: 'forward',
  PageUp: 'back',
  PageDown: 'forward',
  'Shift ArrowLeft': 'previous-callback',
  'Shift ArrowRight': 'next-callback',
  Home: 'first',
  End: 'last',
  ' ': 'play',
  '/': 'search',
  n: 'next-late',
  c: 'show-calls',
  p: 'show-packages',
  t: 'theme',
  l: 'large',
};

/** @param {KeyboardEvent} event */
function actionOf({ key, shiftKey, target }) {
  if (target instanceof HTMLSelectElement || (key === ' ' && target instanceof HTMLButtonElement)) return undefined;
  if (target === search) {
    const find = () => cycle(shiftKey ? -1 : 1, matcher(search.value), 'No match');
    return { Enter: find, Escape: () => search.blur() }[key];
  }
  if (target instanceof HTMLLIElement) {
    if (target.role && (key === 'Enter' || key === ' ')) return () => follow(target);
    const beside = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
    if (beside instanceof HTMLElement) return () => beside.focus();
  }
  return ACTIONS[KEYS[key.length === 1 ? key.toLowerCase() : (shiftKey ? 'Shift ' : '') + key]];
}

for (const button of document.querySelectorAll('button')) {
  button.addEventListener('click', ({ detail }) => {
    ACTIONS[button.id]();
    // After a click with the mouse, Space should play and not press this button again.
    if (detail > 0) button.blur();
  });
}
addEventListener('keydown', (event) => {
  const action = actionOf(event);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener('click', ({ target }) => {
  const chip = target instanceof Element && target.closest('li[role]');
  if (chip instanceof HTMLElement) follow(chip);
});
scrubber.addEventListener('input', () => go(scrubber.valueAsNumber));
speed.addEventListener('change', () => speed.blur());
byId('axis').addEventListener('pointerdown', ({ clientX, clientY }) => {
  const thread = axis.threadAt(clientY);
  if (thread === undefined) seekTime(axis.timeAt(clientX));
  else threads.visit(thread, Math.max(0, Math.round(axis.timeAt(clientX))));
});
byId('axis').addEventListener(
  'pointermove',
  (pointer) => pointer.buttons === 1 && seekTime(axis.timeAt(pointer.clientX)),
);
addEventListener('resize', repaint);
prefersDark.addEventListener('change', repaint);

const followAddress = () => go((Number.parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener('hashchange', followAddress);

/** @type {Record<string, string>} */
const MODELS = { node: 'Node', node10: 'Node 10', browser: 'browser' };
document.title = `${timeline.header.script} · jsrun trace`;
byId('script').textContent = timeline.header.script;
byId('setup').textContent =
  `${MODELS[timeline.header.model]} rules · ${timeline.header.clock} clock`;
if (timeline.omitted) {
  const kept = count(threads.lines.length - 2, 'event');
  byId('omitted').hidden = false;
  byId('omitted').textContent =
    `This page holds the first ${kept} and leaves out the last ${count(timeline.omitted, 'event')}. The text and json formats have them all.`;
}
scrubber.max = String(steps.length - 1);
byId('show-packages').hidden = !timeline.lines.some((line) => line.from ?? line.start?.from);
threads.offer(() => steps[position].line.time);
if (threads.arrival === undefined || location.hash) followAddress();
else seekTime(threads.arrival);
dress();

// Reads the trace and moves through it, by mouse, touch and keyboard.
/* global Axis, Timeline, byId, count, draw */

const timeline = new Timeline(
  byId('events')
    .textContent.trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
const { steps } = timeline;
const axis = new Axis(timeline);
const scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
const speed = /** @type {HTMLSelectElement} */ (byId('speed'));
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
  playing = setTimeout(playFrom, Number(speed.value), position + 1);
}

/**
 * Goes to the nearest step in a direction that passes `test`, or else to that end.
 * @param {1 | -1} direction
 * @param {(line: Line) => boolean} test
 */
function seek(direction, test) {
  let target = position + direction;
  while (steps[target] && !test(steps[target].line)) target += direction;
  go(target);
}

/** @param {PointerEvent} pointer */
function seekTime(pointer) {
  const wanted = axis.timeAt(pointer.clientX);
  /** @param {Step} step */
  const distance = (step) => Math.abs(step.line.time - wanted);
  go(steps.reduce((best, step, n) => (distance(step) < distance(steps[best]) ? n : best), 0));
}

const isDark = () => (root.dataset.theme ? root.dataset.theme === 'dark' : prefersDark.matches);

function repaint() {
  byId('theme').textContent = isDark() ? 'Light' : 'Dark';
  axis.paint();
  show(position);
}

/** @type {Record<string, () => void>} By the id of the button, if there is one. */
const ACTIONS = {
  first: () => go(0),
  last: () => go(Infinity),
  back: () => go(position - 1),
  forward: () => go(position + 1),
  'previous-callback': () => seek(-1, (line) => line.event === 'run'),
  'next-callback': () => seek(1, (line) => line.event === 'run'),
  play: () => (playing ? pause() : playFrom((position + 1) % steps.length)),
  theme() {
    root.dataset.theme = isDark() ? 'light' : 'dark';
    repaint();
  },
  large() {
    byId('large').ariaPressed = String(root.classList.toggle('large'));
    repaint();
  },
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
  t: 'theme',
  l: 'large',
};

for (const button of document.querySelectorAll('button')) {
  button.addEventListener('click', ({ detail }) => {
    ACTIONS[button.id]();
    // After a click with the mouse, Space should play and not press this button again.
    if (detail > 0) button.blur();
  });
}
addEventListener('keydown', (event) => {
  const action = KEYS[(event.shiftKey ? 'Shift ' : '') + event.key];
  const isForControl =
    event.target === speed || (event.key === ' ' && event.target instanceof HTMLButtonElement);
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  ACTIONS[action]();
});
addEventListener('click', ({ target }) => {
  const id = target instanceof Element && target.closest('li[data-id]')?.getAttribute('data-id');
  if (id) seek(1, (line) => line.id === id && ['run', 'cancel'].includes(line.event));
});
scrubber.addEventListener('input', () => go(scrubber.valueAsNumber));
speed.addEventListener('change', () => speed.blur());
byId('axis').addEventListener('pointerdown', seekTime);
byId('axis').addEventListener(
  'pointermove',
  (pointer) => pointer.buttons === 1 && seekTime(pointer),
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
  const kept = count(timeline.lines.length - 2, 'event');
  byId('omitted').hidden = false;
  byId('omitted').textContent =
    `This page holds the first ${kept} and leaves out the last ${count(timeline.omitted, 'event')}. The text and json formats have them all.`;
}
scrubber.max = String(steps.length - 1);
followAddress();
repaint();

// The browser model's picture: tasks, microtasks, rendering, and timers by deadline.
/* global TaskHistory, byId, chips, element, hue, time, title, whyTimer */
/* exported drawBrowser, explainBrowser */

/** @type {Record<string, [hue: string, x: number, y: number, caption: string]>} The steps of the loop. */
const STAGES = {
  script: ['script', 54, 16, 'before the loop'],
  exit: ['script', 306, 16, 'after the loop'],
  task: ['task', 180, 38, 'a task'],
  microtasks: ['microtask', 308, 110, 'microtasks'],
  render: ['frame', 180, 182, 'rendering'],
  idle: ['script', 52, 110, 'idle'],
};
/** Where an arrow sits on the ring, and its heading. */
const ARROWS = [[275, 60, 30], [275, 160, 150], [85, 160, -150], [85, 60, -30], [130, 25, 18], [255, 18, -18]];

/** @type {Record<string, string>} Why work joins the task queue, by its API. */
const WHY_TASK = {
  postTask: 'Tasks run by priority, and those of one priority in the order in which they joined the queue.',
  yield: 'The function goes on in a new task, which is ahead of the others of its priority.',
  postMessage: 'A message is a task, and unlike a timer it is never held back by the 4 ms clamp.',
  requestIdleCallback: 'It runs only when no other task is ready.',
  unhandledrejection: 'The microtasks are drained and the promise has no handler, so a task will report it.',
  rejectionhandled: 'The promise has a handler now, but it was already reported, so a task will say so.',
};

/** @type {TaskHistory | undefined} */
let taskHistory;

/**
 * Puts the browser's panels in place of Node's, the first time.
 * @param {Timeline} timeline
 */
function historyOf(timeline) {
  if (taskHistory) return taskHistory;
  /** @type {(name: string, heading: string, ...notes: string[]) => Element[]} */
  const panel = (name, heading, ...notes) => [
    element('h3', {}, `${heading} `, element('b', { id: `${name}-count` }), ...notes.map((note) => element('span', {}, note))),
    element('ol', { id: name }),
  ];
  const rows = Object.entries({ microtask: 'Microtasks', frame: 'Next frame', io: 'I/O' });
  byId('queues-panel').replaceChildren(
    ...rows.map(([name, heading]) => element('div', { class: `queue ${name}` }, ...panel(name, heading))),
  );
  byId('heap-panel').replaceChildren(...panel('timer', 'Timers', 'by deadline'));
  byId('lists-panel').className = 'task';
  byId('lists-panel').replaceChildren(...panel('task', 'Tasks', 'by priority, then oldest first'));

  const arrows = ARROWS.map(([x, y, angle]) =>
    element('svg:path', { d: 'M-5-5 5 0-5 5z', transform: `translate(${x} ${y}) rotate(${angle})` }),
  );
  const stages = Object.entries(STAGES).map(([name, [shade, x, y]]) => {
    const attributes = { 'data-stage': name, class: shade, transform: `translate(${x} ${y})` };
    return element('svg:g', attributes, element('svg:rect', {}), element('svg:text', {}, name));
  });
  const captions = ['microtasks follow', 'every callback'].map((text, n) =>
    element('svg:text', { class: 'caption', x: 180, y: 102 + 17 * n }, text),
  );
  byId('phases').ariaLabel = 'The steps of the event loop';
  byId('phases').replaceChildren(
    ...byId('phases').querySelectorAll('.ring'),
    element('svg:g', { class: 'arrows' }, ...arrows),
    ...stages,
    ...captions,
  );
  return (taskHistory = new TaskHistory(timeline.lines));
}

/**
 * @param {TaskHistory} history
 * @param {Step} step
 */
function stageOf({ origins }, { line, running, previous, phase }) {
  const current = running ?? (line.event === 'done' ? previous : undefined);
  if (phase === 'exit') return 'exit';
  if (!current) return line.event === 'ready' ? 'task' : 'idle';
  if (current.kind === 'microtask') return 'microtasks';
  if (current.kind === 'frame') return 'render';
  if (current.kind === 'script' && phase === 'start') return 'script';
  return origins.get(current)?.priority === 'idle' ? 'idle' : 'task';
}

/**
 * @param {Timeline} timeline
 * @param {Scene} scene
 */
function drawBrowser(timeline, { step, queues }) {
  const history = historyOf(timeline);
  const stage = stageOf(history, step);
  for (const node of document.querySelectorAll('[data-stage]'))
    node.classList.toggle('lit', node.getAttribute('data-stage') === stage);
  byId('phase').textContent = STAGES[stage][3];
  for (const name of ['microtask', 'io', 'await', 'task', 'frame', 'timer']) {
    const queue = ['task', 'frame', 'timer'].includes(name) ? history.queueAt(name, step) : queues.get(name);
    byId(name).replaceChildren(...chips(timeline, step, queue));
    byId(`${name}-count`).textContent = queue?.total ? `(${queue.total})` : '';
  }
}

/**
 * @param {TaskHistory} history
 * @param {Scene} scene
 * @param {Work} work
 */
function whyItsTurn(history, scene, work) {
  const { line, previous } = scene.step;
  if (work.kind === 'script' && previous)
    return work.name.includes('rest')
      ? 'Microtasks ran as soon as the last callback returned, and now the same task goes on.'
      : work.name.includes('rejections')
        ? 'The microtasks are drained, so the page looks for rejected promises that have no handler.'
        : 'No catch took the exception, so the page tells the listeners of its error event.';
  if (hue(work) === 'io') return 'Its result has come from outside the page, and is delivered as a task.';
  if (work.kind === 'frame') return whyTimer(scene, 'A frame runs all the callbacks requested before it began,');
  if (work.kind !== 'timer' && work.kind !== 'task') return undefined;
  const priority = history.origins.get(line)?.priority;
  if (priority === 'idle') return 'No other task is ready, so the page is idle.';
  if (work.kind === 'timer') return whyTimer(scene, 'It is first in the task queue,');
  return `The stack and the microtask queue are empty, and it is the oldest task of the highest priority, ${priority}.`;
}

/**
 * @param {TaskHistory} history
 * @param {Scene} scene
 * @returns {(string | undefined)[]} The headline and the reason, if a browser has its own.
 */
function aboutTasks(history, scene) {
  const { line, work, running } = scene.step;
  if (line.event === 'drained') return ['Nothing is left', 'No task, timer or frame is waiting, so the run ends.'];
  if (line.event === 'wait')
    return ['Wait', `No task is ready, so the page is idle until ${line.until === null ? 'a result comes from outside' : time(line.until)}.`];
  if (line.event === 'throw')
    return [`Throw ${line.message.slice(0, 200)}`, 'No catch takes it, so it is reported, and the page goes on.'];
  if (!work) return [];
  const name = title(work);
  if (line.event === 'run') return [`Run ${name}`, whyItsTurn(history, scene, work)];
  if (line.event === 'queue' && hue(work) === 'io')
    return [`Start ${name}`, 'It waits outside the page, and whatever comes of it will be a task.'];
  if (line.event === 'arm' && work.kind === 'frame')
    return [`Request ${name}`, `It waits for the next frame, which is due at ${time(line.due)}.`];
  if (line.event === 'arm')
    return [`Set ${name}`, `It is due at ${time(line.due)}, and only then does it join the task queue.`];
  if (line.event !== 'ready') return [];
  if (history.origins.get(line)?.queue === 'task')
    return [`Move ${name}`, `Its priority is now ${line.priority}, and it keeps its age.`];
  if (!running) return [`Queue ${name}`, 'It is due, so it joins the task queue behind the tasks that already wait.'];
  return [`Queue ${name}`, WHY_TASK[work.api] ?? 'With no delay, it joins the back of the task queue at once.'];
}

/**
 * @param {Timeline} timeline
 * @param {Scene} scene
 * @returns {Story | undefined} Nothing, where Node's words are true of a browser too.
 */
function explainBrowser(timeline, scene) {
  const [headline, reason] = aboutTasks(historyOf(timeline), scene);
  const { line, work } = scene.step;
  const shade = line.event === 'throw' ? 'late' : work ? hue(work) : 'script';
  return headline && reason ? { headline, reason, hue: shade } : undefined;
}

// A headline for each step, and one sentence on why it happens.
/* global call, count, foldedInto, hue, label, shownPlace, time, title */
/* exported explain, whyTimer */

/** @typedef {{ headline: string, reason: string, hue: string }} Story */
/** @typedef {{ step: Step, queues: Map<string | number, Queue>, lists: List[], model: string, omitted: number, fatal?: Line }} Scene */

/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/**
 * Its label, in a form that can begin a sentence.
 * @param {Work} work
 */
const subject = (work) => capital(hue(work) === 'io' ? `the callback of ${label(work)}` : label(work));

/**
 * @param {Scene} scene
 * @param {string} [first] Why it has its turn.
 */
function whyTimer({ step: { line }, lists }, first) {
  first ??= `It is first in the ${lists[0]?.duration} ms list, which is on top of the heap,`;
  const due = `${first} and it was due at ${time(line.due)}`;
  if (line.late < 1) return `${due}.`;
  const { blocker } = line;
  if (!blocker) return `${due}, ${time(line.late)} before the loop got to it.`;
  const place = shownPlace(blocker.start ?? blocker);
  const where = place.line ? ` (${place.file}:${place.line})` : '';
  const runs = `${count(blocker.runs, 'run')} of ${foldedInto(blocker) ?? blocker.name}`;
  const who = (blocker.runs > 1 ? runs : title(blocker)) + where;
  const share = blocker.held * 2 < line.late ? ', among others,' : '';
  return `${due}, but ${who}${share} kept the thread busy, so it runs ${time(line.late)} late.`;
}

/** @param {Scene} scene */
function whyMicrotask({ step: { line, previous }, queues, model }) {
  if (line.api === 'module')
    return `An ES module is evaluated inside a microtask${model === 'browser' ? '' : ', so its promises will come before its ticks'}.`;
  if (previous?.kind === 'microtask') {
    const ticks = queues.has('tick') ? ', even while a tick waits' : '';
    return `The microtask queue is drained to its end${ticks}, and this one has waited longest.`;
  }
  const clear = model === 'browser' ? 'The stack is empty' : 'No tick is waiting';
  return `${clear}, so microtasks run before the loop moves on, and this one has waited longest.`;
}

/** @param {Scene} scene */
function whyTick({ step: { previous } }) {
  if (previous?.kind === 'tick')
    return 'The tick queue is drained to its end before any microtask, and this tick has waited longest.';
  if (previous?.kind === 'microtask')
    return 'The microtask queue is empty, so the ticks queued meanwhile run before the loop moves on.';
  return `The stack is empty after ${previous ? label(previous) : 'the script'}, and ticks come before everything else, even promises.`;
}

/** @param {Scene} scene */
function whyScript({ step: { line, previous, phase } }) {
  if (!previous) return 'The script runs first and to its end: no callback can interrupt it.';
  if (line.name.includes('uncaught'))
    return 'The exception has emptied the stack, and the process offers it to its listeners.';
  if (phase === 'exit')
    return 'The loop has nothing left to wait for, so the process tells its listeners.';
  if (line.name.includes('exit')) return 'The program is ending, so the process tells its listeners.';
  return 'Ticks and microtasks are drained, so a rejection that still has no handler is reported.';
}

/** @type {Record<string, (scene: Scene) => string>} Why a callback of each kind is next. */
const WHY_NEXT = {
  script: whyScript,
  tick: whyTick,
  microtask: whyMicrotask,
  timer: whyTimer,
  immediate: () =>
    'The loop has reached the check phase, which runs the immediates queued before it began, oldest first.',
  request: ({ step }) =>
    `The system has finished a step of ${step.line.api}, and the poll phase is where such results are delivered.`,
  handle: ({ step }) =>
    `There is news for this ${step.line.api}, and the poll phase is where that is delivered.`,
  deferred: () => 'Its operation ended at once, so its callback was put off to the pending phase.',
  close: () =>
    'Its handle was closed, and the close phase gives each closed handle a last callback.',
};

/** @type {Record<string, string>} Why work is queued, by its API or else its kind. */
const WHY_QUEUED = {
  await:
    'The awaited value is ready, but the function still resumes only from the microtask queue.',
  then: 'Its promise is settled, so the reaction joins the back of the microtask queue.',
  thenable:
    'A promise was resolved with another promise, and it takes a hidden microtask to start following that one.',
  module: 'The module is parsed, and its code will run from the microtask queue.',
  microtask: 'It joins the back of the microtask queue, which is drained before the loop moves on.',
  tick: 'It joins the back of the tick queue, which is drained before the loop moves on.',
  immediate: 'It waits for the next check phase, which comes right after poll.',
  request: 'The work goes on outside this thread, and a later poll phase will deliver the result.',
  handle: 'It stays open, and is called back in the poll phase whenever it has news.',
  deferred: 'Its operation ended at once, but a callback never runs inside its caller.',
  close: 'The handle is closed, and its last callback waits for the close phase.',
};

/** @type {Record<string, string>} The headline for each sort of reason. Its text is in the trace. */
const REASONS = {
  delay: 'The delay was changed',
  clamp: 'The 4 ms clamp applies',
  overdue: 'An overdue timer has to wait',
  race: 'A race: timer or immediate?',
};

/** @type {Record<string, string>} */
const ENDINGS = {
  exit: 'The program has ended, and nothing that is still queued will run.',
  error: 'An error that nothing handled has ended the program.',
  until: 'The loop has reached the time given to --until.',
  timeout: 'The real time given to --timeout has run out.',
  signal: 'The program was stopped from outside, as by Ctrl-C.',
};

/**
 * @param {Scene} scene
 * @param {Work} work
 * @returns {[string, string]}
 */
function aboutWork(scene, work) {
  const { line, isNew, makesList } = scene.step;
  switch (line.event) {
    case 'run':
      return [`Run ${title(work)}`, WHY_NEXT[work.kind](scene)];
    case 'queue':
      return [`Queue ${title(work)}`, WHY_QUEUED[work.api] ?? WHY_QUEUED[work.kind]];
    case 'arm': {
      const list = makesList
        ? `starts a new ${line.duration} ms list, which enters the heap`
        : `joins the back of the ${line.duration} ms list`;
      return [
        `${isNew ? 'Set' : 'Restart'} ${title(work)}`,
        `It is due at ${time(line.due)}, and ${list}.`,
      ];
    }
    case 'cancel':
      return [
        `${work.kind === 'handle' ? 'Close' : 'Cancel'} ${title(work)}`,
        'The loop forgets it, and will not call it back.',
      ];
    case 'suspend':
      return [
        `Suspend ${call(work)}`,
        'At an await a function leaves the stack with its variables, and only a microtask can resume it.',
      ];
    case 'status':
      return [
        `${capital(label(work))}: ${line.state}`,
        `Its address is ${line.address}${line.request ? `, and it carries ${line.request}` : ''}.`,
      ];
    case 'ref':
      return line.referenced
        ? [`Ref ${title(work)}`, 'It keeps the loop alive again.']
        : [
            `Unref ${title(work)}`,
            'It fires only if something else keeps the loop alive until then.',
          ];
    default:
      if (line.took < 1)
        return [`End of ${label(work)}`, 'The stack is empty, and only now can anything else run.'];
      return [
        `${subject(work)} took ${time(line.took)}`,
        'There is one thread, so nothing else could run meanwhile, not even a timer that fell due.',
      ];
  }
}

/**
 * @param {Scene} scene
 * @returns {[string, string, string]} The headline, the reason and the hue.
 */
function aboutLoop({ step: { line, running, top, isWaiting }, omitted, fatal }) {
  const who = running ? label(running) : 'the runtime';
  const shade = running ? hue(running) : 'script';
  switch (line.event) {
    case 'reason':
      return [REASONS[line.about] ?? 'The clock moves', line.text.replaceAll('`', ''), 'timer'];
    case 'call':
      return [
        `Call ${call(line)}`,
        'A call is pushed on the stack and runs at once, while its caller waits beneath it.',
        shade,
      ];
    case 'return': {
      const caller = top ? call(top.call) : who;
      const outcome = isWaiting ? `waits, so ${caller} gets a promise and` : `has ended, so ${caller}`;
      return [`Pop ${call(line)}`, `The call ${outcome} is on top of the stack again.`, shade];
    }
    case 'output':
      return [
        `Print ${line.text.trim() ? line.text.slice(0, 200) : 'a blank line'}`,
        line.thread
          ? `The text goes from ${who} to the parent thread, and is written when that thread's loop gets to it.`
          : `The text goes from ${who} to ${line.stream} at once, without a turn in any queue.`,
        shade,
      ];
    case 'exit':
      return [
        'Call process.exit',
        'It never returns: the exit listeners run, and then the program ends with whatever is queued.',
        shade,
      ];
    case 'throw':
      return [
        `Throw ${line.message.slice(0, 200)}`,
        line === fatal
          ? 'No catch and no listener takes it, so it ends the program.'
          : 'No catch takes it, so it goes to the listeners for uncaught exceptions.',
        'late',
      ];
    case 'wait': {
      const timer = line.until === null ? '' : `, or until ${time(line.until)} at the latest`;
      return [
        'Wait',
        `Nothing is ready to run, so the loop waits in the poll phase for I/O${timer}.`,
        'io',
      ];
    }
    case 'list-rekey':
      return [
        `Re-key the ${line.duration} ms list`,
        `Its first timer is due at ${time(line.expiry)}, so that becomes its expiry and decides its place in the heap.`,
        'timer',
      ];
    case 'list-drop':
      return [
        `Drop the ${line.duration} ms list`,
        'It has no timer left, so it leaves the heap.',
        'timer',
      ];
    case 'checkpoint-skipped':
      return [
        'Skip ticks and microtasks',
        'They wait for now: after a throw, and in Node 10 within a list or batch, the next callback goes first.',
        'script',
      ];
    case 'deviation':
      return [
        line.delay > 0 ? `Add a delay of ${time(line.delay)}` : capital(line.effect ?? 'depart from the plain run'),
        `The replayed schedule has ${line.choice} here, which stands for what a busy machine could do.`,
        'late',
      ];
    case 'drained':
      return [
        'Leave the loop',
        'No timer, immediate or I/O is left that keeps it alive.',
        'script',
      ];
    default: {
      const skipped = `The program went on for ${count(omitted, 'more event')}, which this page leaves out.`;
      return [
        `Exit with code ${line.code}`,
        omitted ? skipped : ENDINGS[line.reason],
        line.reason === 'error' ? 'late' : 'script',
      ];
    }
  }
}

/**
 * @param {Scene} scene
 * @returns {Story}
 */
function explain(scene) {
  const { work, line } = scene.step;
  const [headline, reason, shade] =
    work && line.event !== 'reason' ? [...aboutWork(scene, work), hue(work)] : aboutLoop(scene);
  return { headline, reason, hue: shade };
}

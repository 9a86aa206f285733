// Each case starts in a task of its own, and prints the order in which its callbacks ran.
function busy(millis) {
  const end = performance.now() + millis;
  while (performance.now() < end);
}
const task = (callback, priority, delay) => scheduler.postTask(callback, { priority, delay });

const cases = {
  'a late timer'(log) {
    setTimeout(log('late'), 1);
    busy(5);
    setTimeout(log('zero'));
    task(log('task'));
  },
  priorities(log) {
    task(log('background'), 'background');
    setTimeout(log('timer'));
    task(log('visible'));
    setTimeout(log('timer again'));
    task(log('blocking'), 'user-blocking');
    scheduler.yield().then(log('yield'));
  },
  delays(log) {
    setTimeout(log('timer'), 1);
    task(log('background'), 'background', 1);
    task(log('blocking'), 'user-blocking', 2);
    busy(6);
  },
  'a yield inherits through promises'(log) {
    task(async () => {
      await new Promise((resolve) => setTimeout(resolve));
      setTimeout(log('timer'));
      task(log('background'), 'background');
      await scheduler.yield();
      log('yield')();
    }, 'background');
  },
  'but not through timers'(log) {
    task(() => setTimeout(() => {
      setTimeout(log('timer'));
      scheduler.yield().then(log('yield'));
    }), 'background');
  },
  'a yield when idle'(log) {
    requestIdleCallback(() => {
      task(log('background'), 'background');
      scheduler.yield().then(log('yield'));
      setTimeout(log('timer'));
    });
  },
  'a result follows the microtasks'(log) {
    task(() => void Promise.resolve().then().then().then(log('microtask'))).then(log('result'));
  },
  'a task ends the nesting of timers'(log) {
    const race = () => {
      task(log('background'), 'background');
      setTimeout(log('timer'));
    };
    const nest = (depth) => (depth < 8 ? setTimeout(nest, 0, depth + 1) : task(race));
    nest(0);
  },
  signals(log) {
    const [raised, aborted] = [new TaskController({ priority: 'background' }), new AbortController()];
    const follower = TaskSignal.any([], { priority: raised.signal });
    raised.signal.onprioritychange = (event) => log(`${event.previousPriority} → ${event.target.priority}`)();
    setTimeout(log('timer'));
    scheduler.postTask(log('fixed'), { signal: raised.signal, priority: 'background' });
    scheduler.postTask(log('raised'), { signal: raised.signal });
    scheduler.postTask(log('follower'), { signal: follower });
    scheduler.postTask(log('never'), { signal: aborted.signal }).catch((reason) => log(reason)());
    raised.setPriority('user-blocking');
    aborted.abort('aborted');
  },
  'a throw rejects'(log) {
    task(() => log.missing()).catch((error) => log(error.name)());
  },
  'bad arguments reject'(log) {
    for (const args of [[], [log, 1], [log, { priority: 'soon' }], [log, { delay: -1 }], [log, { signal: {} }]])
      scheduler.postTask(...args).catch((error) => log(error.name)());
  },
};

(async () => {
  for (const [name, start] of Object.entries(cases)) {
    const ran = [];
    await task(() => start((what) => () => void ran.push(what)));
    while (ran.length === 0) await new Promise((resolve) => setTimeout(resolve, 1));
    await new Promise((resolve) => requestIdleCallback(resolve));
    console.log(`${name}: ${ran.join(', ')}`);
  }
})();

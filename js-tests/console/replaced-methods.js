// The composite methods print through log, warn and error, so replacing those catches everything.
const { log } = console;
for (const name of ['log', 'warn', 'error']) {
  console[name] = (...args) =>
    log(
      name,
      JSON.stringify(
        args.map((arg) =>
          String(arg)
            .split('\n')[0]
            .replace(/[\d.]+m?s$/, 'TIME'),
        ),
      ),
    );
}
console.count('jobs');
console.group('title');
console.groupEnd();
console.table([1]);
console.assert(false);
console.assert(0, 'wanted %d', 1);
console.assert(null, { code: 1 });
console.trace('here %d', 2);
console.time('t');
console.timeLog('t', 'extra');
console.timeEnd('t');

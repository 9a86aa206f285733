const { performance: imported, timerify } = require('node:perf_hooks');
console.log(imported === performance, performance.now() <= performance.now());
new PerformanceObserver((list, observer) => {
  console.log(list.getEntries().map((entry) => `${entry.entryType} ${entry.name}`).sort());
  observer.disconnect();
}).observe({ entryTypes: ['mark', 'function'] });
setImmediate(() => console.log('before'));
performance.mark('b', { startTime: 30 });
console.log(performance.mark('a', { startTime: 10, detail: { n: 1 } }));
setImmediate(() => console.log('after'));
console.log(timerify(function add(x, y) { return x + y; })(1, 2));
console.log(performance.measure('marks', 'a', 'b'));
performance.measure('forward', { start: 'b', duration: 5 });
performance.measure('backward', { end: 'a', duration: 4 });
performance.clearMarks('a');
console.log(performance.getEntries().map(({ name, startTime, duration }) => [name, startTime, duration]));
try {
  performance.measure('gone', 'a');
} catch (error) {
  console.log(String(error));
}
console.log(performance instanceof EventTarget, performance instanceof Performance);

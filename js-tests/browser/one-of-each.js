requestIdleCallback(function idle() {});
requestAnimationFrame(function draw() {});
setTimeout(function timeout() {}, 5);
scheduler.postTask(function urgent() {
  queueMicrotask(function microtask() {});
}, { priority: 'user-blocking' });

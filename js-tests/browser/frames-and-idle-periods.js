// A frame runs whole, and an idle callback that another asks for waits for the next idle period.
const frame = () => new Promise(requestAnimationFrame);
const idle = () => new Promise(requestIdleCallback);

(async () => {
  console.log(requestAnimationFrame(() => setTimeout(() => console.log('timer of the frame'))), requestIdleCallback(() => {}));
  requestAnimationFrame(() => void scheduler.postTask(() => console.log('urgent task'), { priority: 'user-blocking' }));
  const dropped = requestAnimationFrame(() => console.log('dropped'));
  cancelAnimationFrame(dropped);
  const [first, same] = await Promise.all([frame(), frame()]);
  console.log('one time', first === same, first <= performance.now());
  await new Promise((resolve) => setTimeout(resolve));
  console.log('a later one', (await frame()) > first);

  cancelIdleCallback(requestIdleCallback(() => console.log('dropped')));
  requestIdleCallback((deadline) => {
    console.log(String(deadline), deadline.didTimeout, deadline.timeRemaining() <= 50);
    requestIdleCallback(() => console.log('next period'));
    setTimeout(() => console.log('timer of the period'));
  });
  await idle();
  console.log('same period');
  await idle();

  let isStarving = true;
  requestIdleCallback((deadline) => {
    isStarving = false;
    console.log('timed out', deadline.didTimeout, deadline.timeRemaining());
  }, { timeout: 5 });
  while (isStarving) await scheduler.postTask(() => {});

  for (const misuse of [() => requestAnimationFrame(), () => requestAnimationFrame(1), () => requestIdleCallback(1)]) {
    try {
      misuse();
    } catch (error) {
      console.log(error.message);
    }
  }
})();

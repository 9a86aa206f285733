// Calls are merged, queued, dropped and cancelled, and each one's promise says which.
const { debounce, throttle } = require('node:util');

const ran = [];
const record = (value) => (ran.push(value), value);
const report = async (title, promises) => {
  const started = ran.join();
  const outcomes = await Promise.allSettled(promises);
  console.log(
    title,
    `at once [${started}], in all [${ran.splice(0)}]`,
    outcomes.map(({ value, reason }) => value ?? `${reason.code} ${reason.cause}`),
  );
};

async function main() {
  await report('trailing', [1, 2, 3].map(debounce(record, 5)));
  await report('leading', [1, 2, 3].map(debounce(record, 5, { leading: true })));
  await report('superseded', [1, 2].map(debounce(record, 5, { rejectOnCancel: true })));
  const slow = debounce(record, 1e6);
  await report('cancel, flush', [
    slow(1),
    slow.cancel('why') ?? slow(2),
    slow.flush() ?? slow.pendingCount,
  ]);
  slow.unref()(3);

  await report('one at a time', [1, 2, 3].map(throttle(record, 2, 5, { concurrency: 1 })));
  await report('dropped', [1, 2, 3].map(throttle(record, 2, 1e6, { overflow: 'drop' })));
  const controller = new AbortController();
  const aborted = [1, 2, 3].map(
    throttle(record, 1, 1e6, { maxPending: 1, signal: controller.signal }),
  );
  controller.abort('stop');
  await report('aborted', aborted);
}
main();

// Awaits that often find the queue empty, beside work that must still come between them.
const inner = async (name) => (await 0, console.log(name), name);
async function* items() {
  await 0;
  console.log('started');
  yield await 1;
  await 2;
  console.log('resumed');
}
(async () => {
  for (let i = 0; i < 3; i++) console.log(await i, await Promise.resolve(i));
  Promise.resolve().then(() => console.log('queued first'));
  await 0;
  const pending = inner('callee');
  console.log('caller');
  console.log(await pending);
  await Promise.reject('rejected').catch(console.log);
  const iterator = items();
  await iterator.next();
  const last = iterator.next();
  console.log('asked');
  console.log((await last).done);
})();

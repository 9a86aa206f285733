// An async function runs at once up to its first await, and the rest of it is a microtask.
async function load() {
  console.log('load begins');
  await null;
  console.log('load goes on');
}
setTimeout(console.log, 5, 'timer');
load();
console.log('script ends');

// Long work that is cut into chunks lets other events have a turn in between.
const TOTAL = 3000;
const CHUNK = 1000;
let done = 0;
let sum = 0;

function work() {
  for (const end = done + CHUNK; done < end; done++) sum += done;
  console.log(`${done} of ${TOTAL}`);
  if (done === TOTAL) return console.log('sum', sum);
  setImmediate(() => console.log('  another event gets a turn'));
  setTimeout(work, 0);
}
setTimeout(work, 0);

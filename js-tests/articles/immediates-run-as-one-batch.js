// Every immediate queued before the check phase runs in it, ahead of a timer that is long overdue.
setTimeout(() => {
  let ran = 0;
  setTimeout(() => console.log(`overdue timer, after ${ran} immediates`));
  const until = Date.now() + 20;
  while (Date.now() < until);
  for (let queued = 0; queued < 100; queued++) setImmediate(() => ran++);
});

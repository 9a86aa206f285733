// A timeout is live until its callback returns. Refreshing revives it, but not once it is cleared.
let runs = 0;
const timer = setTimeout(() => {
  console.log('run', ++runs, timer._destroyed, process.getActiveResourcesInfo().filter((name) => name === 'Timeout'));
  setImmediate(() => {
    console.log('after', timer._destroyed);
    if (runs === 2) timer.close();
    timer.refresh();
  });
}, 1);
const immediate = setImmediate(() => console.log('never'));
console.log(immediate.unref().hasRef(), immediate.ref().hasRef());
immediate[Symbol.dispose]();
console.log(immediate.ref().hasRef(), immediate._destroyed);

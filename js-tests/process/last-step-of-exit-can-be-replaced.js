// This is how signal-exit runs its hooks.
const { reallyExit } = process;
process.reallyExit = (code) => {
  console.log('last step', code);
  reallyExit.call(process, code + 1);
};
process.on('exit', (code) => console.log('exit', code));
process.exit(3);

// exitCode takes integers and their strings, and an exit listener has the last word.
for (const code of [3, '4', null, 'four', '', 1.5, {}]) {
  try {
    process.exitCode = code;
    console.log(process.exitCode);
  } catch (error) { console.log(error.code); }
}
process.on('beforeExit', () => console.log('never'));
process.on('exit', (code) => {
  console.log('exit', code);
  process.exitCode = 6;
});
try { process.exit(5); } finally { console.log('never'); }

// A handler of uncaught exceptions that throws ends the program with code 7 and no exit event.
process.on('exit', () => console.log('never'));
process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.message, origin));
process.on('uncaughtException', (error) => {
  if (error.message === 'second') throw new Error('from the handler');
  setImmediate(() => { throw new Error('second'); });
});
Promise.reject(new Error('first'));

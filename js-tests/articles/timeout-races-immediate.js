// From the entry script, the winner depends on whether a millisecond passes before the loop starts.
setTimeout(console.log, 1, 'timeout');
setImmediate(console.log, 'immediate');

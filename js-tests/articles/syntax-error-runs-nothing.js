// A stray character anywhere stops the whole script before its first line.
console.log('started');
for (let queued = 0; queued < 100; queued++ >) setImmediate(console.log, queued);

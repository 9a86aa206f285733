// An ES entry's promises come before its ticks, and import() needs no turn of the loop.
setImmediate(() => console.log('immediate'));
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
await import('node:os');
console.log('imported');
await new Promise(setImmediate);
throw new Error('after an await');

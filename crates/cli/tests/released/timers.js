setTimeout(() => console.log('timeout'), 1);
setImmediate(() => console.log('immediate'));
setTimeout(() => console.log('five'), 5);
setTimeout(() => console.log('three'), 3);

// A timer is no interrupt: its delay is a minimum, and it also waits for the code that is running.
console.time('waited');
setTimeout(() => console.timeEnd('waited'), 100);
let sum = 0;
for (let term = 1; term <= 100_000; term++) sum += term;
console.log('the loop ends first:', sum);

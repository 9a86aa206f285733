// Builds a long log by appending, then searches, splits and rewrites it.
let log = '';
for (let i = 0; i < 3e5; i++) log += `${i} timer fired after ${i % 97} ms\n`;
let total = 0;
for (const [, delay] of log.matchAll(/after (\d+)/g)) total += Number(delay);
console.log(total, log.split('\n').length, log.replace(/timer/g, 'T').length);

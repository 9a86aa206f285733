// Once all are overdue, the earliest deadline still goes first, and equal ones in order of creation.
const delays = { middle: 400, late: 600, 'also late': 600, early: 200 };
for (const [name, delay] of Object.entries(delays)) setTimeout(console.log, delay, name);
console.log('blocking');
for (const until = Date.now() + 700; Date.now() < until; );
console.log('free');

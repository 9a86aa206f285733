// 10,000 idle timeouts, each refreshed 200 times as if by traffic.
const timers = Array.from({ length: 1e4 }, () => setTimeout(() => console.log('idle'), 30000));
for (let round = 0; round < 200; round++) for (const timer of timers) timer.refresh();
timers.forEach((timer) => clearTimeout(timer));
console.log(timers.length);

const clock = require('@sinonjs/fake-timers').createClock();

let ticks = 0;
for (let i = 1; i <= 40; i++) clock.setInterval(() => ticks++, 1000 + i);
clock.tick(3_600_000);
console.log(ticks);

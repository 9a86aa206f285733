process.env.NODE_ENV = 'production';
const { unstable_scheduleCallback: schedule, unstable_cancelCallback: cancel, unstable_IdlePriority: idle } = require('scheduler');

let sum = 0;
(function round(left) {
  if (left === 0) return console.log(sum);
  for (let i = 0; i < 2000; i++) {
    const task = schedule(2 + (i % 3), () => (i % 4 ? void (sum += i) : () => void sum++));
    if (i % 10 === 0) cancel(task);
  }
  schedule(idle, () => round(left - 1));
})(200);

// The environment holds only strings, and hrtime measures from an earlier reading.
process.env.JSRUN_TEST = 5;
console.log(JSON.stringify(process.env.JSRUN_TEST), delete process.env.JSRUN_TEST, 'JSRUN_TEST' in process.env);
const start = process.hrtime(), nanos = process.hrtime.bigint();
setTimeout(() => {
  const [seconds, rest] = process.hrtime(start);
  console.log(seconds * 1e9 + rest > 8e6, rest < 1e9, process.hrtime.bigint() - nanos > 8_000_000n, process.uptime() > 0.008);
}, 10);
for (const since of [1, [1]]) {
  try { process.hrtime(since); } catch (error) { console.log(error.code); }
}

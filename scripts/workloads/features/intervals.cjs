// 20,000 intervals that each run 50 times and clear themselves.
let total = 0;
for (let i = 0; i < 2e4; i++) {
  let runs = 0;
  const interval = setInterval(() => {
    total++;
    if (++runs === 50) clearInterval(interval);
  }, 1 + (i % 3));
}
process.on('exit', () => console.log(total));

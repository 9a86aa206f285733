// A signal to oneself is an event of the next poll phase, and its listener keeps nothing alive.
process.on('SIGUSR2', (name, number) => console.log(name, number));
process.once('SIGTERM', () => {
  console.log('SIGTERM, listeners left', process.listenerCount('SIGTERM'));
  clearInterval(alive);
});
const alive = setInterval(() => {}, 1e6);
console.log(process.kill(process.pid, 0), process.kill(process.pid, 'SIGUSR2'));
process.kill(process.pid);
process.nextTick(() => console.log('tick'));

for (const attempt of [() => process.kill('me'), () => process.kill(process.pid, 'SIGNOPE'), () => process.on('SIGKILL', () => {})]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code, error.message);
  }
}

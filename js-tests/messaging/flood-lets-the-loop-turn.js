// A port delivers its backlog, or a thousand messages if that is more, before the loop goes on.
function flood(backlog, then) {
  const { port1, port2 } = new MessageChannel();
  let count = 0;
  port1.on('message', () => port2.postMessage(count++));
  for (let i = 0; i < backlog; i++) port2.postMessage(i);
  setImmediate(() => {
    console.log(backlog, count);
    port1.close(then);
  });
}
flood(1, () => flood(2500));

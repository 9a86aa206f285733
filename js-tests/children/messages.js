const { fork } = require('child_process');
const { once } = require('events');

async function parent() {
  const child = fork(__filename, ['echo']);
  const sent = [0, null, 'two\nlines', { date: new Date(0), gone: undefined }, 'é'.repeat(200_000)];
  const received = [];
  child.on('message', (message) => received.push(message) === sent.length && child.send('leave'));
  for (const message of sent) child.send(message);
  for (const message of [undefined, 1n]) {
    try {
      child.send(message);
    } catch (error) {
      console.log(error.code);
    }
  }
  await Promise.all([once(child, 'disconnect'), once(child, 'close')]);
  console.log(received.pop() === sent.at(-1), received, child.connected);
  child.send('late', (error) => console.log(error.code));

  // With no listener, the channel does not keep a child alive.
  const quiet = fork(__filename, ['quiet']);
  console.log((await Promise.all([once(quiet, 'message'), once(quiet, 'close')])).flat());

  const orphan = fork(__filename, ['orphan']);
  await once(orphan, 'message');
  orphan.disconnect();
  console.log(await once(orphan, 'exit'));
}

const roles = {
  // Messages wait for a first listener.
  echo: () => setTimeout(() => process.on('message', (it) => (it === 'leave' ? process.disconnect() : process.send(it))), 30),
  quiet: () => process.send([process.connected, 'NODE_CHANNEL_FD' in process.env]),
  orphan: () => process.on('disconnect', () => console.log('alone', process.connected)).send('ready'),
};
(process.send ? roles[process.argv[2]] : parent)();

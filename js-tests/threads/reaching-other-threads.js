// Broadcasts, ports between siblings, `postMessageToThread`, a shared environment and a server in a worker.
const { once } = require('events');
const { SHARE_ENV, Worker, isMainThread, parentPort, postMessageToThread, workerData } = require('worker_threads');

const roles = {
  listener() {
    const channel = new BroadcastChannel('news');
    channel.onmessage = ({ data }) => {
      workerData.port.postMessage(`${data} by way of a sibling`);
      channel.close();
    };
    parentPort.postMessage('ready');
  },
  sibling: () => workerData.port.once('message', (text) => parentPort.postMessage(text)),
  addressee() {
    process.on('workerMessage', (value, source) => (process.env.FROM_WORKER = `${value} ${source} ${process.env.LATE}`));
    parentPort.once('message', () => {}).postMessage('ready');
  },
  server() {
    const server = require('http').createServer((_, response) => response.end('served', () => server.close()));
    server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));
  },
};

const start = (role, port, env) => new Worker(__filename, { workerData: { role, port }, transferList: port && [port], env });

async function main() {
  const { port1, port2 } = new MessageChannel();
  const sibling = start('sibling', port2);
  await once(start('listener', port1), 'message');
  new BroadcastChannel('news').unref().postMessage('extra');
  console.log(await once(sibling, 'message'));

  const addressee = start('addressee', undefined, SHARE_ENV);
  await once(addressee, 'message');
  process.env.LATE = 'late';
  await postMessageToThread(addressee.threadId, 'hello');
  console.log(process.env.FROM_WORKER);
  for (const thread of [0, 99]) await postMessageToThread(thread).catch((error) => console.log(error.code));
  addressee.postMessage('done');

  const [port] = await once(start('server'), 'message');
  const [response] = await once(require('http').get({ host: '127.0.0.1', port, agent: false }), 'response');
  console.log(String(await once(response, 'data')));
}

if (isMainThread) main();
else roles[workerData.role]();

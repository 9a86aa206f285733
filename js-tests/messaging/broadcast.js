// Each other channel of the name gets its own copy, oldest channel first, until it closes.
const { receiveMessageOnPort } = require('node:worker_threads');
const channels = ['news', 'news', 'news', 'other'].map((name) => new BroadcastChannel(name));
channels.forEach((channel, index) => {
  channel.onmessage = ({ data }) => console.log(index, data.word, data.seen++);
});
channels[2].postMessage({ word: 'from 2', seen: 0 });
channels[0].postMessage({ word: 'from 0', seen: 0 });
console.log(receiveMessageOnPort(channels[1]), channels[3]);
setImmediate(() => {
  channels[0].postMessage({ word: 'unheard' });
  channels[1].close();
  channels[2].close();
  console.log(channels[1], channels[0].unref() === channels[0]);
  channels[3].unref();
  try {
    channels[1].postMessage(1);
  } catch (error) {
    console.log(error.name, error.message);
  }
});

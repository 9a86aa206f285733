// Diagnostics channels and performance observers hear of each exchange.
const channels = require('node:diagnostics_channel');
const http = require('node:http');
const { once } = require('node:events');
const { PerformanceObserver } = require('node:perf_hooks');
const { serving } = require('./peers.cjs');

const names = 'client.request.created client.request.start client.request.error client.response.finish server.request.start server.response.created server.response.finish';
for (const name of names.split(' ')) channels.subscribe(`http.${name}`, (message) => console.log(name, Object.keys(message)));

const entries = [];
new PerformanceObserver((list) => entries.push(...list.getEntries())).observe({ entryTypes: ['http', 'net'] });
process.on('exit', () => {
  for (const { entryType, name, detail } of entries) {
    console.log(entryType, name, detail.host ?? [detail.req.method, detail.req.url.replace(/:\d+/, ''), detail.res.statusCode]);
  }
});

const answer = (req, res) => (req.url === '/a' ? res.end() : res.destroy());
serving(answer, async (place) => {
  await once(http.get({ ...place, path: '/a' }), 'close');
  await once(http.get({ ...place, path: '/b' }), 'error');
});

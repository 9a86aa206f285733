// The runtime's own objects show as in Node, whatever they are made of.
const assert = require('node:assert');
const { inspect, types } = require('node:util');

for (const name of Object.keys(process.env)) delete process.env[name];
process.env.PORT = 80;
console.log(process.env, inspect(process.env, { showProxy: true }), types.isProxy(process.env));
console.log(structuredClone(process.env), new Proxy(process.env, {}));
console.log(inspect(globalThis, { depth: -1 }), inspect(console, { depth: -1 }), `${globalThis}`);
try {
  assert.deepStrictEqual(new URL('http://a/'), new URL('http://b/'));
} catch (error) {
  console.log(error.message);
}

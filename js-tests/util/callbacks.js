// promisify, callbackify, deprecate and inherits.
const util = require('node:util');

process
  .removeAllListeners('warning')
  .on('warning', (warning) => console.log(warning.name, warning.code, warning.message));

async function main() {
  const counter = {
    step: 2,
    add(n, done) {
      done(n < 0 ? new Error('negative') : null, n + this.step, 'dropped');
    },
  };
  counter.addAsync = util.promisify(counter.add);
  console.log(
    counter.addAsync.name,
    await counter.addAsync(1),
    await counter.addAsync(-1).catch(String),
  );
  const custom = Object.assign(() => {}, { [util.promisify.custom]: async () => 'custom' });
  console.log(
    await util.promisify(util.promisify(custom))(),
    await util.promisify(setTimeout)(1, 'slept'),
  );

  const back = util.callbackify(async function load(reason) {
    throw reason;
  });
  const error = await new Promise((resolve) => back(0, resolve));
  console.log(back.name, back.length, error.code, error.reason);

  const Old = util.deprecate(
    class {
      made = true;
    },
    'use New',
    'DEP_OLD',
  );
  console.log(new Old().made, new Old() instanceof Old);

  function Child() {}
  util.inherits(Child, Map);
  console.log(new Child() instanceof Map, Child.super_);
  for (const misuse of [() => util.promisify(1), () => back(1), () => util.inherits(Child, {})]) {
    try {
      misuse();
    } catch ({ code, message }) {
      console.log(code, message);
    }
  }
}
main();

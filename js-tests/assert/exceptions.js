// throws, rejects and their opposites, with each kind of expectation.
const assert = require('node:assert/strict');

const error = Object.assign(new TypeError('bad value'), { code: 'E_BAD' });
const fail = () => {
  throw error;
};
const expectations = [
  TypeError,
  RangeError,
  /bad/,
  /good/,
  { code: /^E_/ },
  { code: 'E_OTHER', name: 'TypeError' },
  (thrown) => thrown === error,
  function check() {},
  'bad value',
  {},
  5,
];
const attempts = [
  ...expectations.map((expected) => () => assert.throws(fail, expected)),
  () => assert.throws(() => {}, TypeError, 'needed'),
  () => assert.doesNotThrow(fail),
  () => assert.doesNotThrow(fail, RangeError),
  () => assert.rejects(async () => fail(), { message: 'bad value' }),
  () => assert.rejects(Promise.resolve()),
  () => assert.rejects(() => 1),
  () => assert.doesNotReject(Promise.reject(error), 'quietly'),
];

async function main() {
  for (const attempt of attempts) {
    try {
      await attempt();
      console.log('# passed');
    } catch ({ code, operator, message }) {
      console.log(`# ${code} ${operator}\n${message}`);
    }
  }
}
main();

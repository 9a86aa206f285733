// What each failed assertion says.
const assert = require('node:assert');

const count = (length) => Array.from({ length }, (_, index) => index);
const user = { active: false };
const failures = [
  () => assert(user.active && ')'),
  () => assert.ok(),
  (aVeryLongNameThatComesBeforeTheCallOnItsLine) => assert['ok'].call(null, user.active),
  () => assert.equal(1, 2),
  () => assert.strict.equal(1, '1'),
  () => assert.strictEqual('the same start', 'the same end'),
  () => assert.strictEqual({}, {}),
  () => assert.notStrictEqual('same value', 'same value'),
  () => assert.deepStrictEqual({ a: 1, list: [1, 2] }, { list: [1, 2, 3], b: 1 }),
  () => assert.deepStrictEqual(count(30), count(30).with(15, 'odd')),
  () => assert.deepStrictEqual(new Error('a'), new TypeError('a')),
  () => assert.deepEqual([1], [2]),
  () => assert.notDeepStrictEqual([1], [1]),
  () => assert.partialDeepStrictEqual({ a: 1 }, { b: 1 }),
  () => assert.match('text', /^x/),
  () => assert.doesNotMatch(1, /x/),
  () => assert.strictEqual(1, 2, 'job %d', 7),
  () => assert.equal(1, 2, (actual, expected) => `${actual} for ${expected}`),
  () => assert.equal(1, 2, new RangeError('own error')),
  () => assert.equal(1),
  () => assert.fail(),
  () => assert.ifError(new Error('passed on')),
];
for (const failure of failures) {
  try {
    failure();
  } catch ({ code, operator, generatedMessage, message }) {
    console.log(`# ${code} ${operator} ${generatedMessage}\n${message}`);
  }
}

Error.stackTraceLimit = 0;
try {
  new assert.Assert({ diff: 'full' }).deepEqual({ a: [1] }, 'text');
} catch (error) {
  console.log(error);
}

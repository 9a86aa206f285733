// Thrown strings have no stack, so the report is the same in any engine.
const { before, describe, it, test } = require('node:test');
test('throws', () => Promise.reject('a reason'));
test('times out', { timeout: 5 }, (t) => new Promise((resolve) => (t.signal.onabort = resolve)));
test('short of its plan', { plan: 1 }, () => {});
test('uncaught', (t, done) => {
  setTimeout(() => {
    throw 'from a timer';
  });
});
test('parent', (t) => t.test('child', (t, done) => done('from done')));
describe('broken hook', () => {
  before(() => Promise.reject('no database'));
  it('never starts');
});
test('still runs');

const { describe, it, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
test('sync', (t) => t.diagnostic('a note'));
test('callback', (t, done) => setTimeout(done, 1));
test('planned', async (t) => {
  t.plan(2);
  t.assert.equal(t.fullName, 'planned');
  await t.test('subtest', () => sleep(1));
});
test('waits for an unreferenced timer', (t, done) => {
  AbortSignal.timeout(5).onabort = () => done();
});
describe('suite', { concurrency: 2 }, () => {
  const { promise, resolve } = Promise.withResolvers();
  it('ends second', () => promise);
  it('ends first', () => resolve());
  it.skip('skipped');
  it.todo('later');
});

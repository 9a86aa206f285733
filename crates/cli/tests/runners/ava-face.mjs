import test from 'ava';

const sleep = (time) => new Promise((done) => setTimeout(done, time));
const order = [];
const { promise, resolve } = Promise.withResolvers();

test.before((t) => { t.context.shared = 1; });
test.beforeEach((t) => { t.context.own = []; });

test('waits for a later one', async (t) => t.is(await promise, 'serial'));
test('runs after the serial ones', (t) => { resolve(order[0]); t.deepEqual(order, ['serial', 'teardown']); });
test.serial('runs first', async (t) => {
  t.teardown(() => order.push('teardown'));
  await sleep(5);
  t.is(order.push('serial'), 1);
});

test('has a context', (t) => t.deepEqual(t.context, { shared: 1, own: [] }));
test(test.macro({ exec: (t, n) => t.like({ n, m: 0 }, { n }), title: (_, n) => `takes ${n} from a macro` }), 7);
test('awaits an assertion', async (t) => { t.plan(1); await t.throwsAsync(Promise.reject(new TypeError('no')), { instanceOf: TypeError }); });
test('handles a rejection late', async (t) => { const late = Promise.reject(new Error('late')); await sleep(5); await t.throwsAsync(late); });
test('fails to be equal', (t) => t.deepEqual({ a: [1, 2] }, { a: [1, 3] }));
test('fails though it catches', (t) => { try { t.is(1, 2); } catch { t.log('caught'); } });
test('fails to throw', async (t) => { await t.throwsAsync(sleep(1)); });
test('fails by its plan', (t) => { t.plan(2); t.pass(); });
test('fails without assertions', () => {});
test('fails at its timeout', async (t) => { t.timeout(50); await sleep(300); t.pass(); });
test.failing('is meant to throw', (t) => t.fail());
test.skip('skips', (t) => t.fail());
test.todo('skips for now');

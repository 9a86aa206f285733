import { afterEach, assert, beforeEach, describe, expect, it, onTestFinished, test, vi } from 'vitest';

afterEach(() => { vi.useRealTimers(); });

describe('hooks', () => {
  const order = [];
  beforeEach(() => () => order.push('cleanup'));
  afterEach(() => { order.push('first'); });
  afterEach(() => { order.push('second'); });
  it('has a context', ({ task, expect }) => {
    onTestFinished(() => { order.push('finished'); });
    expect(task.name).toBe('has a context');
  });
  it('unwinds', () => assert.deepEqual(order, ['second', 'first', 'cleanup', 'finished']));
});

describe.concurrent('at once', () => {
  const { promise, resolve } = Promise.withResolvers();
  it('waits for the next', () => promise);
  it('frees the first', () => resolve());
});

test.each([{ word: 'ab', size: 2 }])('$word has $size letters', ({ word, size }) => expect(word).toHaveLength(size));
test.for([[1, 2]])('gives %i and %i whole', ([a, b], { expect }) => expect(a + 1).toBe(b));
test('fails to be equal', () => expect({ a: [1, 2] }).toEqual({ a: [1, 3] }));
test('fails softly', () => { expect.soft(1).toBe(2); });
test('fails by its count', () => { expect.hasAssertions(); });
test('fails at its timeout', { timeout: 50 }, () => new Promise((done) => setTimeout(done, 300)));
test.fails('is meant to throw', () => expect(1).toBe(2));
test.skipIf(true)('skips if told', () => {});
test('skips itself', ({ skip }) => skip());

test('takes more matchers', async () => {
  expect.extend({ toBeOdd: (n) => ({ pass: n % 2 === 1, message: () => 'even' }) });
  expect({ n: 3, s: 'abc' }).toEqual({ n: expect.toBeOdd(), s: expect.stringContaining('b') });
  await expect(Promise.resolve(2)).resolves.not.toBeOdd();
});

test('polls', async () => {
  let count = 0;
  const timer = setInterval(() => count++, 20);
  await expect.poll(() => count).toBeGreaterThan(2);
  await vi.waitFor(() => expect(count).toBeGreaterThan(5));
  expect(await vi.waitUntil(() => count > 7 && 'done')).toBe('done');
  clearInterval(timer);
});

test('stubs and spies', () => {
  vi.stubGlobal('stubbed', 1).stubEnv('STUBBED', '2');
  vi.spyOn(Math, 'abs').mockReturnValue(3);
  expect([globalThis.stubbed, process.env.STUBBED, Math.abs(0)]).toEqual([1, '2', 3]);
  vi.unstubAllGlobals().unstubAllEnvs().restoreAllMocks();
  expect([globalThis.stubbed, process.env.STUBBED, Math.abs(0)]).toEqual([undefined, undefined, 0]);
});

test('fakes only what is named', async () => {
  vi.setSystemTime(5);
  await new Promise((done) => setTimeout(done, 2));
  expect([Date.now(), vi.isFakeTimers()]).toEqual([5, false]);
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const spy = vi.fn();
  setTimeout(spy, 1e6);
  await new Promise(setImmediate);
  await vi.advanceTimersToNextTimerAsync();
  expect(spy).toHaveBeenCalledOnce();
});
test('fails to move real timers', () => { vi.runAllTimers(); });

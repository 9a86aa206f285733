const { expect: imported } = require('@jest/globals');

afterEach(() => { jest.useRealTimers(); });

describe.each([[1, 2], [3, 4]])('rows %i and %i', (a, b) => {
  test('are spread', () => imported(b).toBe(a + 1));
});
test.each`
  word    | size
  ${'ab'} | ${2}
`('$word has $size letters', ({ word, size }) => expect(word).toHaveLength(size));
test.each(['x'])('takes done after %s at %#', (word, done) => { setTimeout(() => done(expect(word).toBe('x'))); });

test('fails to be equal', () => expect({ a: [1, 2] }).toEqual({ a: [1, 3] }));
test('fails by its count', () => { expect.assertions(2); expect(1).toBe(1); });
test('counts anew', async () => { expect.assertions(1); await expect(Promise.reject(new Error('no'))).rejects.toThrow('no'); });
test('fails at its timeout', () => new Promise((done) => setTimeout(done, 300)), 50);
test.failing('is meant to throw', () => expect(1).toBe(2));
test.skip('skips', () => {});
test.todo('skips for now');

test('spies', () => {
  const object = { twice: (n) => 2 * n };
  const spy = jest.spyOn(object, 'twice').mockReturnValueOnce(0);
  expect([object.twice(1), object.twice(2)]).toEqual([0, 4]);
  expect(spy).toHaveBeenLastCalledWith(expect.any(Number));
  jest.restoreAllMocks();
  expect(jest.isMockFunction(object.twice)).toBe(false);
});

describe('fake timers', () => {
  beforeEach(() => { jest.useFakeTimers({ now: 1000 }); });
  test('stop at each timer', () => {
    const seen = [];
    setTimeout(() => setTimeout(() => seen.push(Date.now()), 10), 10);
    const interval = setInterval(() => seen.push(performance.now()), 15);
    jest.advanceTimersByTime(40);
    clearInterval(interval);
    expect([seen, Date.now(), jest.getTimerCount()]).toEqual([[15, 1020, 30], 1040, 0]);
  });
  test('let promises settle in between', async () => {
    const sleep = (time) => new Promise((done) => setTimeout(done, time));
    const ended = jest.fn();
    Promise.resolve().then(() => sleep(100)).then(() => sleep(100)).then(ended);
    await jest.advanceTimersByTimeAsync(199);
    expect(ended).not.toHaveBeenCalled();
    await jest.runAllTimersAsync();
    expect([ended.mock.calls.length, jest.now()]).toEqual([1, 1200]);
  });
  test('run only what is pending', () => {
    const again = jest.fn(() => setTimeout(again, 10));
    again();
    jest.runOnlyPendingTimers();
    jest.advanceTimersToNextTimer(2);
    expect(again).toHaveBeenCalledTimes(4);
  });
  test('keep their delays when the date is set', () => {
    const [late, tick] = [jest.fn(), jest.fn()];
    setTimeout(late, 10);
    process.nextTick(tick);
    jest.setSystemTime(new Date(9e9));
    jest.runAllTicks();
    jest.advanceTimersByTime(9);
    expect([late.mock.calls, tick.mock.calls, new Date().getTime()]).toEqual([[], [[]], 9e9 + 9]);
  });
  test('fails to run an interval out', () => {
    jest.useFakeTimers({ timerLimit: 50 });
    setInterval(() => {}, 1);
    jest.runAllTimers();
  });
});

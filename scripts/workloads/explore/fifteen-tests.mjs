// An everyday test file. Its waits are short, so a run on Node is mostly start-up and loading.
import assert from 'node:assert/strict';
import { describe, it, mock } from 'node:test';
import { Cache, debounce, pool, retry, sleep, throttle, withDeadline } from './tools.mjs';

describe('debounce', () => {
  it('waits', () => {
    const work = mock.fn();
    debounce(work, 2)();
    assert.equal(work.mock.callCount(), 0);
  });
  it('keeps the last call', async () => {
    const work = mock.fn();
    [1, 2, 3].forEach(debounce(work, 2));
    await sleep(4);
    assert.equal(work.mock.calls[0].arguments[0], 3);
  });
  it('starts again', async () => {
    const work = mock.fn();
    const save = debounce(work, 4);
    save();
    await sleep(2).then(save);
    await sleep(6);
    assert.equal(work.mock.callCount(), 1);
  });
});

describe('throttle', () => {
  it('drops a second call', () => {
    const work = mock.fn();
    [1, 2].forEach(throttle(work, 50));
    assert.equal(work.mock.callCount(), 1);
  });
  it('opens again', async () => {
    const work = mock.fn();
    const send = throttle(work, 2);
    send();
    await sleep(4).then(send);
    assert.equal(work.mock.callCount(), 2);
  });
});

describe('withDeadline', () => {
  it('gives the value', async () => assert.equal(await withDeadline(sleep(1, 'a'), 50), 'a'));
  it('rejects', () => assert.rejects(withDeadline(sleep(4), 2), /too late/));
  it('passes an error on', () =>
    assert.rejects(withDeadline(Promise.reject(new RangeError()), 5), RangeError));
});

describe('retry', () => {
  const third = (attempt) => (attempt === 3 ? 'done' : assert.fail('not yet'));
  it('succeeds in the end', async () => assert.equal(await retry(third, 3, 1), 'done'));
  it('gives up', () => assert.rejects(retry(third, 2, 1), /not yet/));
});

describe('Cache', () => {
  it('holds an entry', async () => {
    const cache = new Cache();
    cache.put('a', 1, 50);
    await sleep(1);
    assert.equal(cache.find('a'), 1);
  });
  it('lets it expire', async () => {
    const cache = new Cache();
    cache.put('a', 1, 2);
    await sleep(4);
    assert.equal(cache.find('a'), undefined);
  });
});

describe('pool', () => {
  const jobs = [3, 1, 2, 1].map((ms) => () => sleep(ms, ms));
  it('keeps order alone', async () => assert.deepEqual(await pool(jobs, 1), [3, 1, 2, 1]));
  it('does every job', async () => assert.deepEqual((await pool(jobs, 3)).sort(), [1, 1, 2, 3]));
  it('takes none', async () => assert.deepEqual(await pool([], 2), []));
});

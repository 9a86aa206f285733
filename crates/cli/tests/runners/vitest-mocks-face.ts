import { describe, expect, test, vi } from 'vitest';
import { report } from './modules/app';
import * as clock from './modules/clock';
import { Store } from './modules/store';

const { host } = vi.hoisted(() => ({ host: 'here' }));
vi.mock('os', () => ({ hostname: () => host }));
vi.mock(import('./modules/clock'), async (original) => ({ ...(await original()), default: 'mock clock' }));
vi.mock('./modules/mail');
vi.mock('./modules/store');

test('mocks come before imports', () => {
  vi.mocked(Store.prototype.load).mockReturnValue('mock store');
  expect(report()).toEqual(['mock clock', 1, 'mail stand-in', 'mock store', 'here']);
  expect([import.meta.env.MODE, import.meta.dirname]).toEqual(['test', __dirname]);
});
test('spies on an export', () => {
  vi.spyOn(clock, 'now').mockReturnValue(7);
  expect(report()[1]).toBe(7);
});
test('fails to use what a mock lacks', async () => (await import('node:os')).platform);
test('loads anew', async () => {
  vi.resetModules();
  vi.doUnmock('./modules/mail');
  vi.doMock('./modules/clock', () => ({ default: '', now: () => 9 }));
  expect((await import('./modules/app')).report().slice(1, 3)).toEqual([9, 'real mail']);
  expect((await vi.importActual('./modules/clock')).ticks.count).toBe(0);
});

const order: string[] = [];
const withFixtures = test.extend({
  size: 2,
  list: async ({ size }, use) => { order.push('up'); await use(Array(size).fill(0)); order.push('down'); },
  unused: () => { throw new Error('not asked for'); },
});
withFixtures('has fixtures', ({ list }) => expect([list, order]).toEqual([[0, 0], ['up']]));
test('has undone them', () => expect(order).toEqual(['up', 'down']));

describe('snapshots', () => {
  test('are compared', async () => {
    const spy = vi.fn().mockName('spy');
    spy(1);
    expect({ text: 'a "b"', list: [new Map([[1, 2]])], spy }).toMatchSnapshot();
    expect([1]).toMatchInlineSnapshot(`
      [
        1,
      ]
    `);
    expect({ at: new Date(), deep: { id: 1, n: 2 } }).toMatchSnapshot({ at: expect.any(Date), deep: { id: expect.any(Number) } });
    expect('one\ntwo').toMatchSnapshot('hint');
    expect(() => { throw new Error('no'); }).toThrowErrorMatchingSnapshot();
    await expect(Promise.reject(new Error('late'))).rejects.toThrowErrorMatchingInlineSnapshot('[Error: late]');
    await expect(Promise.resolve(3)).resolves.toMatchSnapshot();
  });
  test('fails if they differ', () => expect(1).toMatchInlineSnapshot('2'));
});

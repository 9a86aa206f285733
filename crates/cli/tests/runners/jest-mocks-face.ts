import { report } from './modules/app';
import * as clock from './modules/clock';
import { Store } from './modules/store';

jest.mock('os', () => ({ hostname: () => 'here' }));
jest.mock('./modules/clock', () => ({ __esModule: true, ...jest.requireActual('./modules/clock'), default: 'mock clock' }));
jest.mock('./modules/mail').mock('./modules/store');
jest.mock('nowhere', () => 5, { virtual: true });

test('mocks come before imports', () => {
  jest.mocked(Store.prototype.load).mockReturnValue('mock store');
  expect(report()).toEqual(['mock clock', 1, 'mail stand-in', 'mock store', 'here']);
  expect([require('nowhere'), jest.requireMock('./modules/store').Store]).toEqual([5, Store]);
});
test('spies on an export', () => {
  jest.spyOn(clock, 'now').mockReturnValue(7);
  expect(report()[1]).toBe(7);
});
test('loads anew', async () => {
  jest.isolateModules(() => expect(require('./modules/app').report).not.toBe(report));
  expect(require('./modules/app').report).toBe(report);
  jest.resetModules().dontMock('./modules/mail').doMock('./modules/clock', () => ({ now: () => 9 }));
  expect((await import('./modules/app')).report().slice(1, 3)).toEqual([9, 'real mail']);
});
test('fails to mock what is not there', () => { jest.doMock('./modules/absent'); });

describe('snapshots', () => {
  test('are compared', () => {
    const spy = jest.fn();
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
    return expect(Promise.reject(new Error('late'))).rejects.toThrowErrorMatchingInlineSnapshot('"late"');
  });
  test('fails if they differ', () => expect(1).toMatchInlineSnapshot('2'));
});

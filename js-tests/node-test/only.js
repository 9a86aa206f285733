const { describe, it, test } = require('node:test');
test('left out');
test.only('chosen');
describe('has a chosen test', () => {
  it('left out');
  it.only('chosen');
});
describe.only('chosen suite', () => it('runs'));

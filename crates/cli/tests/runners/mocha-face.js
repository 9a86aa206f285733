const assert = require('node:assert');

const order = [];
before(() => order.push('root'));

describe('hooks', function () {
  before(function () { this.shared = 1; order.push('before'); });
  beforeEach('with a title', function (done) { this.title = this.currentTest.title; setTimeout(done, 5); });
  afterEach(function () { order.push(this.currentTest.state); });
  describe('nested', () => {
    beforeEach(() => order.push('inner'));
    it('shares this', function () { assert.deepEqual([this.shared, this.title], [1, 'shares this']); });
    it('runs them in order', () => assert.deepEqual(order, ['root', 'before', 'inner', 'passed', 'inner']));
    it('knows its name', function () { assert.equal(this.test.fullTitle(), 'hooks nested knows its name'); });
  });
});

describe('done', () => {
  it('fails with an error', (done) => setTimeout(done, 1, new Error('given')));
  it('fails in a timer', (_done) => { setTimeout(() => assert.fail('thrown')); });
  it('fails by a rejection', () => Promise.reject(new Error('rejected')));
  it('outlives a stray rejection', (done) => { Promise.reject(new Error('stray')); setTimeout(done, 5); });
  it('has ticks before promises', (done) => {
    const seen = [];
    Promise.resolve().then(() => seen.push('promise'));
    process.nextTick(() => seen.push('tick'));
    setImmediate(() => done(assert.deepEqual(seen, ['tick', 'promise'])));
  });
});

describe('timeouts', function () {
  this.timeout(100);
  it('fails at that of its suite', (done) => { setTimeout(done, 300); });
  it('takes its own', function (done) { this.timeout('1s'); setTimeout(done, 300); });
  it('takes a chained one', (done) => { setTimeout(done, 300); }).timeout(1000);
  it('has none at 0', function (done) { this.timeout(0); setTimeout(done, 2100); });
});

describe('skipping', () => {
  it('skips without a function');
  it('skips itself', function () { this.skip(); });
  xit('skips by x', () => assert.fail());
  describe.skip('a suite', () => {
    before(() => assert.fail());
    it('skips with its suite', () => assert.fail());
  });
  describe('from a hook', () => {
    before(function () { this.skip(); });
    it('skips by its hook', () => assert.fail());
  });
});

describe('retries', function () {
  this.retries(2);
  let attempts = 0;
  it('succeeds at last', () => assert.equal(++attempts, 3));
  it('fails every time', () => assert.fail());
});

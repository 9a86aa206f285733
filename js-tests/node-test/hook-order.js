const { after, afterEach, before, beforeEach, describe, it } = require('node:test');
const log = [];
const note = (what) => (t) => void log.push(`${what} ${t.name}`);
process.on('exit', () => console.log(log.join('\n')));
const server = setInterval(() => {}, 1000);
after(() => clearInterval(server));
beforeEach(note('outer beforeEach'));
afterEach(note('outer afterEach'));
describe('suite', () => {
  before(async (t) => note('before')(await t));
  after(note('after'));
  beforeEach(note('beforeEach'));
  afterEach(note('afterEach'));
  it('a', async (t) => {
    t.after(note('own after'));
    await t.test('b', note('body'));
  });
  it.skip('c');
});

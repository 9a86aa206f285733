const { write } = process.stdout;
process.stdout.write = () => true;
const { after, test } = require('node:test');

const passed = [];
for (let turns = 1; turns < 7; turns++) {
  const body = (t) => {
    t.plan(1);
    let chain = Promise.resolve();
    for (let turn = 1; turn < turns; turn++) chain = chain.then();
    chain.then(() => t.assert.ok(true));
    t.after(() => t.passed && passed.push(t.name));
  };
  test(`plain ${turns}`, { todo: true }, body);
  test(`async ${turns}`, { todo: true }, async (t) => body(t));
  test(`done ${turns}`, { todo: true }, (t, done) => done(body(t)));
}
after(() => write.call(process.stdout, `${passed.join('\n')}\n`));

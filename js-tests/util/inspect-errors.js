// An error shows its stack, its class, its cause and whatever else the stack does not tell.
const { inspect } = require('node:util');

const frames = (...names) => names.map((name) => `\n    at ${name} (/app/${name}.js:1:1)`).join('');
const withStack = (error, stack) => Object.defineProperty(error, 'stack', { value: stack });
class Timeout extends Error {}
class RetryError extends Error {}

const cause = withStack(
  new TypeError('inner'),
  `TypeError: inner${frames('read', 'a', 'b', 'c', 'd', 'e')}`,
);
console.log(
  withStack(
    new Timeout('outer', { cause }),
    `Error: outer${frames('wrap', 'a', 'b', 'c', 'd', 'e')}`,
  ),
);
console.log({
  nested: Object.assign(withStack(new RetryError('late'), `Error: late${frames('run')}`), {
    code: 7,
  }),
});
console.log(
  withStack(new Error('deep'), `Error: deep${frames('top', ...Array(12).fill('recur'), 'main')}`),
);
console.log(
  inspect(
    withStack(
      new Error('c'),
      'Error: c\n    at f (/app/node_modules/@scope/pkg/a.js:1:1)\n    at node:events:1:1',
    ),
    { colors: true },
  ),
);

Error.stackTraceLimit = 0;
console.log(new AggregateError([new Error('one'), 2], 'all'));
console.log(withStack(new Error('odd'), { not: 'text' }), withStack(new Error('none'), ''));
console.log(
  Object.defineProperty(new Error(), 'stack', {
    get() {
      throw new Error('getter');
    },
  }),
);
const own = new Error('own');
own.cause = own;
console.log(own);

// Custom inspect functions, the default options and the table of styles.
const { format, formatWithOptions, inspect } = require('node:util');

class Money {
  [inspect.custom](depth, options, given) {
    return `${options.stylize('Money', 'special')}<${depth},\n${options.currency}, ${given === inspect}>`;
  }
}
console.log(inspect({ price: new Money() }, { currency: 'EUR', colors: true }));
console.log(
  Money.prototype,
  { [inspect.custom]: () => ({ instead: 1 }) },
  inspect(new Money(), { customInspect: false }),
);

inspect.defaultOptions.depth = 0;
console.log({ a: {}, b: { c: 1 } });
inspect.defaultOptions = { depth: 2 };
inspect.styles.number = 'grey';
inspect.colors.grey = [1, 2];
console.log(formatWithOptions({ colors: true }, '%d %O', 1, 2, /^(?<n>[a-z]\d{1,2})+$/u));

const cyclic = {};
cyclic.self = cyclic;
console.log(format('%s|%s|%s|%s', { a: { b: 1 } }, { toString: () => 'own' }, new Date(0), -0));
console.log(
  format('%i|%f|%d|%j|%j|%c|%x|%s', '12px', '1.5e1', 5n, [1], cyclic, 'css'),
  format('%%'),
  format('%o', [1]),
);

// `using` is an ordinary name wherever it declares nothing, as rxjs relies on.
const { at } = require('../scratch.cjs').scratch({ 'm.mjs': 'export function using() {}\nexport { using as other }' });

function using(value) {
  return value;
}
using(1);
const object = { using, also: using };
const { using: taken } = object;
console.log(object, taken === object.using, using.name, `${using('in a template')}`, require(at('m.mjs')));

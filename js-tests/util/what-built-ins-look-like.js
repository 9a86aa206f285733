// Classes and hidden properties stay out of Object.keys, and errors have classes of their own.
const names = ['URL', 'Buffer', 'process', 'console', 'structuredClone', 'performance', 'setTimeout'];
console.log(names.filter((name) => Object.keys(globalThis).includes(name)));
console.log(Object.keys(console).filter((name) => name.startsWith('_')));
console.log(new Intl.Collator(), require.length);

class Loaded extends require('node:module') {}
console.log(new Loaded('id') instanceof Loaded);

const short = Object.defineProperty(new Uint8Array(3), 'length', { value: 1 });
console.log(structuredClone(short));

require('node:timers/promises')
  .setTimeout(1, null, { signal: AbortSignal.abort() })
  .catch((error) => console.log(error.constructor.name, error instanceof Error, require('node:util').inspect(error).split('\n')[0]));

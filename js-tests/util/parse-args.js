// parseArgs: values, tokens and each complaint.
const { parseArgs } = require('node:util');

const options = {
  verbose: { type: 'boolean', short: 'v', multiple: true },
  out: { type: 'string', short: 'o', default: 'a.txt' },
  color: { type: 'boolean' },
};
const configs = [
  {
    args: ['-vvofile', '--no-color', 'x', '--', '-v'],
    allowNegative: true,
    allowPositionals: true,
    tokens: true,
  },
  { args: ['--new=1', '-z', '--out'], strict: false },
  { args: [] },
  { args: ['--new'] },
  { args: ['stray'] },
  { args: ['-o'] },
  { args: ['-o', '-v'] },
  { args: ['--color=yes'] },
  { args: [], options: { a: { type: 'string', short: 'ab' } } },
];
for (const config of configs) {
  try {
    console.log(parseArgs({ options, ...config }));
  } catch ({ code, message }) {
    console.log(code, message);
  }
}

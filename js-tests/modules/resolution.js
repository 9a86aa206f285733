// What `require` and `import` each make of one specifier. To `require`, ? and # are letters.
const json = JSON.stringify;
const packages = {
  'e/package.json': json({ exports: {
    '.': './m', './a b': './a%20b.js', './s/*': './s/*', './s/*.x': './s/*.js', './folder': './s', './null': null,
    './bare': 'm.js', './up': './../x.js', './number': 1, './list': ['bad', null, './m.js'], './bad-list': ['bad'], './empty': [],
    './query': './m.js?x', './old/': './s/', './browser': { browser: './m.js' },
    './order': { node: { browser: './no.js' }, require: './m.js', default: './a%20b.js', import: './no.js' },
  } }),
  'e/m.js': '', 'e/a b.js': '', 'e/s/a b.js': '', 'e/s/index.js': '', 'p/a.js': '', 'p/a b.js': '',
  'lost/package.json': json({ main: 'no.js' }), 'null/package.json': json({ exports: null, main: 'lib' }), 'null/lib/index.js': '',
  '@s/n/index.js': '',
};
const { at, href, hide } = require('../scratch.cjs').scratch({
  ...Object.fromEntries(Object.entries(packages).map(([name, text]) => [`node_modules/${name}`, text])),
  'package.json': json({ name: 'me', exports: { './c': './c.js' }, imports: { '#a': 'p/a.js', '#p': 'p/a', '#bad': '../x' } }),
  'i.mjs': 'export default (specifier) => import.meta.resolve(specifier)',
  'broken/package.json': '{,', 'broken/a.cjs': '', 'c.js': '', 'why.js': '', 'why?/m.js': '', 'extra/found.js': '',
});
const { resolve } = require('module').createRequire(at('x.js'));
const outcome = (run) => {
  try {
    return hide(run());
  } catch (error) {
    return `${error.name} ${error.code} ${hide(error.message.split('\n')[0])}`;
  }
};

import(href('i.mjs')).then(({ default: locate }) => {
  for (const specifier of [
    'e', 'e/a b', 'e/a%20b', 'e/s/a%20b.js', 'e/s/a b.x', 'e/folder', 'e/null', 'e/bare', 'e/up', 'e/number', 'e/list', 'e/bad-list',
    'e/empty', 'e/query', 'e/old/index.js', 'e/s/../m.js', 'e/browser', 'e/order', 'p', 'p/a.js?x=1#y', 'p/a%20b.js', 'lost', '@s/n', '@s',
    'me/c', '#a', '#p', '#bad', '#no', '#', './broken/a.cjs', './why?/m.js', './c#2.js', './c.js/', href('c.js'),
  ]) console.log(hide(specifier), '\n ', outcome(() => resolve(specifier)), '\n ', outcome(() => locate(specifier)));
  module.paths.push(at('extra'));
  console.log(hide(resolve('null')), hide(require.resolve('found')));
});

// A URL and its searchParams stay in step.
const { format, fileURLToPath, pathToFileURL, domainToUnicode } = require('node:url');

const url = new URL('../é x?b=2&a=1+1#top', 'HTTPS://me:pw@Bücher.example:443/a/b/c');
console.log(url);
const params = url.searchParams;
params.append('c', 'é&');
params.sort();
url.port = '8080';
url.protocol = 'not valid';
console.log(url.href, JSON.stringify({ url }), format(url, { auth: false, unicode: true, fragment: false }));
url.search = '?x=1&y=2&x=3';
params.set('x', '4');
params.delete('y', 'other');
console.log([...params], params.getAll('x'), params.has('y', '2'), params.size, params.keys(), url.search);
require('../scratch.cjs').attempt(
  () => [new URLSearchParams({ a: [1, 2] }), new URLSearchParams(new Map([['k', 'v']])).toString()],
  () => [URL.canParse('x'), URL.parse('x'), domainToUnicode(url.hostname)],
  () => [pathToFileURL('/a b/#?%/').href, fileURLToPath('file:///a%20b/%C3%A9')],
  () => new URL('x'), () => new URL(), () => new URLSearchParams([['a']]), () => params.get.call({}, 'a'), () => fileURLToPath('file:///%2F'),
);

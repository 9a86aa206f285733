// The old URL functions and querystring forgive what the standard does not.
const url = require('node:url');
const querystring = require('node:querystring');

console.log(url.parse('HTTP://u%20:p@Host:81/a b?x=1&x=2#h', true), url.parse('/only?path').path, url.parse('mailto:a@b').href);
console.log(url.format({ protocol: 'https', hostname: '::1', port: 1, pathname: 'a?', query: { q: 'é' } }));
console.log(['../x', '/x', '?q', '//other/', 'ftp://z/'].map((to) => url.resolve('http://h/a/b/c?d#e', to)), url.resolve('a/b', 'c'));
console.log(querystring.parse('a=1&a=2&b&c=%zz+é&&=e'), querystring.parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }));
console.log(querystring.stringify({ a: [1, 'é '], b: null, c: NaN, d: true, e: [] }), querystring.unescape('%e2%82%ac%'));

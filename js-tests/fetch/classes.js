// Headers, Request, Response and FormData, with no network.
const URL_ = 'http://a.test/';
const post = (body, init) => new Request(URL_, { method: 'POST', body, ...init });
const described = async (it) => [it.headers.get('content-type'), await it.text()];
const typed = (body, type) => new Response(body, { headers: { 'content-type': type } });
const used = (it) => (it.text(), it);
const streamOf = (...chunks) => ReadableStream.from(chunks);
const form = (...entries) => entries.reduce((data, entry) => (data.append(...entry), data), new FormData());
const listed = (data) => Promise.all([...data].map(async ([name, it]) => (it.name === undefined ? [name, it] : [name, it.name, it.type, await it.text()])));
const multipart = (...lines) => typed(lines.join('\r\n'), 'multipart/form-data; boundary="b"').formData().then(listed);

const cases = [
  () => new Headers([['B', ' 1\t'], ['a', 2], ['b', '3']]),
  () => [...new Headers([['Set-Cookie', 'a'], ['Z', '1'], ['set-cookie', 'b'], ['Cookie', 'c'], ['cookie', 'd']])],
  () => { const it = new Headers([['set-cookie', 'a'], ['set-cookie', 'b']]); return [it.get('Set-Cookie'), it.getSetCookie(), new Headers(it).getSetCookie(), it]; },
  () => { const it = new Headers({ a: 1, b: 2, c: 3 }); const seen = []; it.forEach((value, name) => { seen.push(name); it.delete('b'); }); return seen; },
  () => { const it = new Headers({ a: 1 }); it.set('A', ''); return [it.get('a'), it.get('b'), it.has('a'), [...it.keys()], [...it.values()], it.keys()]; },
  () => new Headers(null),
  () => new Headers('a'),
  () => new Headers([['a']]),
  () => new Headers(['ab']),
  () => new Headers({ 'a b': 1 }),
  () => new Headers({ a: 'x\r\ny: z' }),
  () => new Headers({ a: 'x€' }),
  () => new Headers().get(''),
  () => new Headers().set('a', '\0'),
  () => new Headers().append('a'),
  () => new Headers().has(),
  () => new Headers().forEach(1),
  () => Headers.prototype.get.call({}, 'a'),
  () => new Request(`${URL_}x#hash`, { method: 'post', headers: { host: 'b' }, redirect: 'manual', keepalive: 1, referrer: 'http://b.test' }),
  () => [new Request(URL_, { method: 'purge' }).method, new Request(URL_).duplex, new Request(URL_).body, new Request(URL_, { referrer: '' }).referrer],
  () => new Request(),
  () => new Request('/relative'),
  () => new Request('http://user:pass@a.test'),
  () => new Request(URL_, { method: 'a b' }),
  () => new Request(URL_, { method: 'trace' }),
  () => new Request(URL_, { body: '' }),
  () => new Request(URL_, { mode: 'navigate' }),
  () => new Request(URL_, { mode: 'no-cors', method: 'PUT' }),
  () => new Request(URL_, { cache: 'only-if-cached' }),
  () => new Request(URL_, { referrer: 'x' }),
  () => new Request(URL_, { window: 1 }),
  () => new Request(URL_, { signal: { aborted: false, addEventListener: true } }),
  () => post(streamOf()),
  () => post(streamOf(), { duplex: 'half', keepalive: true }),
  () => new Request(used(post('a'))),
  async () => { const first = post('a'); const second = new Request(first); return [first.bodyUsed, await described(second)]; },
  async () => { const first = post('a'); const second = new Request(first, { body: 'b', headers: {} }); return [first.bodyUsed, await described(second)]; },
  async () => { const first = post(streamOf(Buffer.from('a')), { duplex: 'half' }); const second = first.clone(); return [await first.text(), await second.text()]; },
  () => { const aborter = new AbortController(); const it = new Request(URL_, aborter); const copy = it.clone(); aborter.abort(7); return [it.signal === aborter.signal, it.signal.reason, copy.signal.reason]; },
  () => used(post('a')).clone(),
  () => new Response('x', { status: 201, statusText: 'Made' }),
  () => Response.error(),
  () => Response.error().headers.set('a', 'b'),
  () => Response.redirect(URL_, 301),
  () => Response.redirect(URL_, 200),
  () => Response.redirect('x'),
  () => described(Response.json({ a: 1 }, { status: 400 })),
  () => Response.json(undefined),
  () => new Response(null, { status: 99 }),
  () => new Response('', { status: 204 }),
  () => new Response('', { statusText: '\n' }),
  () => described(new Response(new URLSearchParams({ a: 'b c' }))),
  () => described(new Response(new Blob(['é'], { type: 'a/b' }))),
  () => described(new Response(new DataView(Uint8Array.of(97, 98, 99).buffer, 1))),
  () => described(new Response({})),
  () => described(new Response('\ufeffa\ud800')),
  () => described(new Response(Uint8Array.of(0xef, 0xbb, 0xbf, 0xff))),
  () => described(new Response(require('stream').Readable.from(['a', Buffer.from('b')]))),
  () => { const bytes = Uint8Array.of(1); const it = new Response(bytes); bytes[0] = 2; return it.bytes(); },
  () => new Response('ab').arrayBuffer(),
  () => typed('a', 'Text/HTML; Charset=UTF-8').blob(),
  () => new Response(streamOf('text')).text(),
  () => new Response(new ReadableStream({ pull() { throw new RangeError('broken'); } })).text(),
  () => new Response().json().catch((error) => error.name),
  () => used(new Response('a')).text(),
  () => used(new Response('a')).clone(),
  () => { const it = used(new Response('a')); return [it.bodyUsed, it.body.locked]; },
  async () => { const it = used(new Response()); return [it.bodyUsed, await it.text()]; },
  () => { const it = new Response('a'); it.body.getReader(); return it.text(); },
  () => { const stream = streamOf(); stream.getReader(); return new Response(stream); },
  async () => { const it = new Response('a'); await it.body.cancel(); return it.bodyUsed; },
  () => new Response('abc').body.getReader({ mode: 'byob' }).read(new Uint8Array(2)),
  () => Array.fromAsync(new Response('é').textStream()),
  () => Array.fromAsync(new Response().textStream()),
  () => Array.fromAsync(new Response('').body),
  () => typed('a=1&a=%C3%A9+', 'application/x-www-form-urlencoded').formData(),
  () => new Response('a').formData(),
  () => { const it = form(['a', 1], ['b', 2], ['a', 3]); it.set('a', 4); it.delete('c'); return [[...it], it.get('z'), it.getAll('b'), it.has('b')]; },
  () => { const file = new File([], 'f', { lastModified: 5 }); const it = form(['a', file], ['b', file, 'g']); return [it.get('a') === file, it.get('b')]; },
  () => form(['a']),
  () => new FormData({}),
  async () => {
    const [type, text] = await described(new Response(form(['a"\n', 'x\ny'], ['f', new Blob(['z']), 'é"\n'])));
    return `${type}\n${text}`.replaceAll(type.split('=')[1], 'B').split('\r\n');
  },
  () => new Response(form(['é"', 'ü\r\n--'], ['f', new File(['\r\n'], 'ß.txt', { type: 'a/b' })], ['g', new Blob([])])).formData().then(listed),
  () => new Response(form()).formData().then(listed),
  () => multipart('', '--b', 'content-disposition: form-data; name=a', '', '', '--b', 'Content-Disposition: form-data; name="f"; filename="x;y"', '', '1', '--b--', ''),
  () => multipart('--b', "Content-Disposition: form-data; name=\"f\"; filename*=UTF-8''%C3%A9", 'Content-Transfer-Encoding: base64', '', 'YQ==', '--b--'),
  () => multipart('--b', 'Content-Disposition: form-data; name="a"', '', 'cut short'),
  () => multipart('--b', 'Content-Type: text/plain', '', 'nameless', '--b--'),
  () => typed('', 'multipart/form-data').formData(),
  () => fetch('data:,a%20b%ff#c').then(async (it) => [it.status, it.statusText, it.type, it.url, it.headers, await it.bytes()]),
  () => fetch('data:Text/HTML;charset="x" ;BASE64,Y Q').then(described),
  () => fetch('data:;charset=utf-8,é').then(described),
  () => fetch('data:;base64,Y'),
  () => fetch('data:nothing'),
  () => fetch('file:///etc/hosts'),
  () => fetch('ftp://a.test'),
  () => fetch('about:blank'),
  () => fetch('nonsense'),
  () => fetch(),
  () => fetch('data:,a', { signal: AbortSignal.abort() }),
  () => fetch('data:,a', { integrity: 'sha256-ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=' }).then(described),
  () => fetch('data:,b', { integrity: 'sha256-ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=' }),
  () => fetch(URL.createObjectURL(new Blob(['a'], { type: 'b/c' }))).then(async (it) => [it.headers, await it.text()]),
  () => fetch('blob:nodedata:none'),
];

(async () => {
  for (const [index, run] of cases.entries()) {
    try {
      console.log(index, await run());
    } catch (error) {
      console.log(index, error.name, JSON.stringify(error.message), error.message === 'fetch failed' ? error.cause.message : '');
    }
  }
})();

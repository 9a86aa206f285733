const { resolveObjectURL } = require('buffer');

const cases = [
  () => [new Blob(), new Blob(['é', new Uint16Array(2), new ArrayBuffer(1), new Blob(['ab']), 12], { type: 'A/b' })],
  () => [new Blob([], { type: 'é' }).type, new Blob([], { type: null }).type, new Blob(new Set('ab')).size],
  () => new Blob('text'),
  () => new Blob(null),
  () => new Blob([], 1),
  () => new Blob([], { endings: 'other' }),
  () => new Blob(['a\r\nb\rc\n'], { endings: 'native' }).text(),
  () => { const bytes = Uint8Array.of(1, 2); const blob = new Blob([bytes]); bytes[0] = 9; return blob.bytes(); },
  async () => { const blob = new Blob(['a']); (await blob.bytes())[0] = 0; return blob.arrayBuffer(); },
  () => new Blob(['\ufeffa', Uint8Array.of(0xc3), Uint8Array.of(0xa9)]).text().then(escape),
  () => Promise.all([[], [1], [-2], [1, -1], [4, 2], [2, 99], [1.5, 2.5], [NaN]].map((range) => new Blob(['ab', 'cd', 'ef']).slice(...range).text())),
  () => new File(['abc'], 'n', { type: 'a/b' }).slice(0, 1, 'C/d'),
  () => Array.fromAsync(new Blob(['ab', '', 'c']).stream()),
  () => Array.fromAsync(new Blob(['é']).textStream()),
  () => new Blob(['abc']).stream().getReader({ mode: 'byob' }).read(new Uint8Array(2)),
  () => new Blob().stream().getReader({ mode: 'byob' }).read(new Uint8Array(2)),
  () => Blob.prototype.size,
  () => Blob.prototype.text.call({}),
  () => new File(['a']),
  () => [new File(['a'], 7, { lastModified: new Date(5) }), new File([], '', { lastModified: 'x' }), new File([], '') instanceof Blob],
  () => structuredClone([new Blob(['a'], { type: 'b/c' }), new File(['ab'], 'n', { lastModified: 1 })]),
  () => structuredClone(new ReadableStream()),
  () => { const url = URL.createObjectURL(new Blob(['ab'])); const found = resolveObjectURL(url); URL.revokeObjectURL(url); return [url.slice(0, 14), found, resolveObjectURL(url)]; },
  () => URL.createObjectURL({}),
  () => require('fs').openAsBlob(__filename, { type: 'a/b' }).then((blob) => Promise.all([blob.type, blob.slice(0, 5).text()])),
  () => require('fs').openAsBlob('missing'),
  () => require('stream/consumers').blob(ReadableStream.from(['a', Buffer.from('b')])),
];

(async () => {
  for (const [index, run] of cases.entries()) {
    try {
      console.log(index, await run());
    } catch (error) {
      console.log(index, error.name, error.code, error.message);
    }
  }
})();

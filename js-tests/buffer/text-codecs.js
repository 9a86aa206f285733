// TextDecoder keeps a split character for the next call, and atob is stricter than Buffer.
for (const [label, encoding] of [['utf8', 'utf8'], ['utf-16', 'utf16le']]) {
  const decoder = new TextDecoder(label);
  const pieces = [...Buffer.from('\ufeffa€😀', encoding)].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
  console.log(decoder, pieces.join('|'), [decoder.decode(Uint8Array.of(0xe2))]);
}
const target = new Uint8Array(5);
require('../scratch.cjs').attempt(
  () => [new TextEncoder().encode('é\ud800'), new TextEncoder().encodeInto('a€😀', target), target],
  () => new TextDecoder('latin1').decode(Uint8Array.of(0x80, 0xe9).buffer),
  () => new TextDecoder('utf-8', { ignoreBOM: true }).decode(Buffer.from('\ufeff')).length,
  () => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(255)),
  () => new TextDecoder('nope'),
  () => [btoa('é!'), atob(' 6S E= ')], () => btoa('€'), () => atob('a'), () => atob('YQ='),
);

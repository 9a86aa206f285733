// Every encoding goes both ways, and skips or stops at what makes no sense.
const text = 'añ€😀';
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii']) {
  const bytes = Buffer.from(text, encoding);
  console.log(encoding, bytes, [bytes.toString(encoding)], Buffer.byteLength(text, encoding));
}
for (const encoding of ['hex', 'base64', 'base64url']) console.log(Buffer.from([251, 255, 0, 1]).toString(encoding));
console.log(['YW Jj\n', 'YQ==YQ==', '-_8', 'Y'].map((digits) => Buffer.from(digits, 'base64')));
console.log(Buffer.from('0aFz11', 'hex'), Buffer.from('\ud83d'), [Buffer.from([0x61, 0xe2, 0x82]).toString()]);
const small = Buffer.alloc(4);
console.log(small.write('a€€'), small, small.write('zz', 1, 'utf16le'), small);
console.log(require('buffer').transcode(Buffer.from('é€'), 'utf8', 'latin1'), require('buffer').isUtf8(Buffer.of(255)));

// However bytes are cut, a decoder gives the same text as decoding them whole.
const { StringDecoder } = require('node:string_decoder');

const samples = [Buffer.from('aé€😀z'), Buffer.from('aé😀z', 'utf16le'), Buffer.from('e2 82 41 f0 9f ff c3'.replaceAll(' ', ''), 'hex')];
for (const encoding of ['utf8', 'UTF-16LE', 'base64', 'base64url', 'hex', 'binary']) {
  const results = samples.map((bytes) => {
    const texts = new Set();
    for (let size = 1; size <= 5; size++) {
      const decoder = new StringDecoder(encoding);
      let text = '';
      for (let at = 0; at < bytes.length; at += size) text += decoder.write(bytes.subarray(at, at + size));
      texts.add(text + decoder.end());
    }
    return texts.size === 1 && texts.has(bytes.toString(encoding));
  });
  console.log(new StringDecoder(encoding).encoding, results);
}
const decoder = new StringDecoder();
console.log(JSON.stringify(decoder.write(Buffer.of(0x61, 0xe2, 0x82))), decoder.lastNeed, decoder.lastTotal, decoder.end());

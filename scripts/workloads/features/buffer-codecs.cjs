// Short messages framed, encoded and taken apart again.
let total = 0;
for (let i = 0; i < 100_000; i++) {
  const body = Buffer.from(`message número ${i}`);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  const frame = Buffer.from(Buffer.concat([header, body]).toString('base64'), 'base64');
  total += frame.subarray(4, 4 + frame.readUInt32BE(0)).toString().length;
}
console.log(total);

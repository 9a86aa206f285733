const v8 = require('node:v8');

const value = { list: [1, -2.5, 'é'], bytes: Buffer.from('ab'), map: new Map([[1n, /a/g]]) };
const bytes = v8.serialize(value);
console.log(bytes.toString('hex'), v8.deserialize(new Uint8Array(bytes)));

const writer = new v8.DefaultSerializer();
writer.writeHeader();
console.log(writer.releaseBuffer());
writer.writeHeader();
writer.writeUint32(300);
writer.writeDouble(0.5);
writer.writeRawBytes(Buffer.from('xy'));
writer.writeValue(new Date(0));
const reader = new v8.DefaultDeserializer(writer.releaseBuffer());
console.log(reader.readHeader(), reader.readUint32(), reader.readDouble(), reader.readRawBytes(2), reader.readValue());
for (const bad of [Buffer.from('no'), bytes.subarray(0, 9)]) {
  try {
    v8.deserialize(bad);
  } catch (error) {
    console.log(error.message);
  }
}

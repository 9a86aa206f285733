// Numbers of each width and byte order are written and read back.
for (const [type, value, ...width] of [
  ['UInt16', 258], ['Int16', -2], ['Uint32', 2 ** 32 - 2], ['Int32', -(2 ** 31)], ['Int', -70000, 3], ['UInt', 2 ** 47 + 1, 6],
  ['Float', 0.1], ['Double', -0.1], ['BigInt64', -2n], ['BigUInt64', 2n ** 63n + 1n],
]) {
  for (const order of ['LE', 'BE']) {
    const bytes = Buffer.alloc(9);
    console.log(type + order, bytes[`write${type}${order}`](value, 1, ...width), bytes, bytes[`read${type}${order}`](1, ...width));
  }
}

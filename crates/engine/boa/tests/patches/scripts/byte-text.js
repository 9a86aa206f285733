const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};
const bytes = Uint8Array.of(251, 255, 0, 1);
console.log(bytes.toHex(), bytes.toBase64(), bytes.toBase64({ alphabet: "base64url", omitPadding: true }));
for (const text of ["", "AQID", " AQ ID\nBA== ", "AQIDBA", "AQIDBB==", "AQIDBA=", "AQIDB", "AQ==AQ", "A€"]) {
  const results = ["loose", "strict", "stop-before-partial"].map((lastChunkHandling) =>
    attempt(() => Uint8Array.fromBase64(text, { lastChunkHandling })),
  );
  console.log(results.join(" | "));
}
const target = new Uint8Array(5);
console.log(JSON.stringify(target.setFromBase64("AQIDBAUG")), target);
console.log(JSON.stringify(target.setFromHex("0a0B0c0d0e0f")), target);
console.log(attempt(() => target.setFromHex("ffzz")), target, attempt(() => Uint8Array.fromHex("abc")));
console.log(typeof TypedArray, Object.hasOwn(Int8Array, Symbol.species));

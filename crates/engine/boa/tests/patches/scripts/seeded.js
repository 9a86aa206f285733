// Runs before every script here, in Node too when its output is recorded.
/* exported random, note, digest */
let seed = 1;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
let digest = 0;
const note = (value) => {
  const text = String(value);
  for (let i = 0; i < text.length; i++) digest = (digest * 31 + text.charCodeAt(i)) | 0;
};

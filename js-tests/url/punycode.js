const punycode = require('node:punycode');

console.log(['mañana', 'Bücher', '例え😀', 'plain', ''].map((word) => [punycode.encode(word), punycode.decode(punycode.encode(word))]));
console.log(punycode.toASCII('é@bücher。example'), punycode.toUnicode('a@xn--BCHER-kva.example'));
console.log(punycode.ucs2.decode('a😀\ud800'), punycode.ucs2.encode([97, 0x1f600]));
try {
  punycode.decode('a-!');
} catch (error) {
  console.log(error.name);
}

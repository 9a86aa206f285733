const letters = [...'sSſkK\u212aiIıİµΜμßẞÿŸσςΣᾀᾈ_1'];
const patterns = [...letters, ...letters.map((letter) => `[${letter}]`), ...String.raw`
  \w \W [\w] [\W] [\W_] [^\W] [a-z] [^a-z] [^k] \b [\u0100-\uffff] \p{Lu} \P{Lu} [\P{Lu}] [^\p{Lu}]
  [\w--k] [\w&&K] [[^s]] \- a{ \1`.trim().split(/\s+/)];
for (const pattern of patterns) {
  console.log(pattern, ...['i', 'iu', 'iv'].map((flags) => {
    try {
      const regexp = new RegExp(pattern, flags);
      return `${flags}:${letters.filter((letter) => regexp.test(letter)).join('')}`;
    } catch (error) {
      return error.name;
    }
  }));
}
console.log(/(s)\1/i.test('sſ'), /(s)\1/iu.test('sſ'), /(s)\1/iv.test('sſ'), 'Ask_me!'.replace(/[\W_]/gi, ''));

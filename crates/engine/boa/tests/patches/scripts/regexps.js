// Every way of running each pattern, on short, long and wide subjects.
const show = (value) => JSON.stringify(value, (_, v) => (v === undefined ? "undefined" : v));
const patterns = [
  "a", "a*", "", "(a)|(b)", "^a", "^a|b", "^a|^b", "^[|]|^(c|a)", "\\b", "(?<x>a)(?<y>z)?", "(?<=a)b",
  "(.)\\1", "\\1", "(a)\\2", ".", "$", "\\s+", "[^a]", "b?",
];
for (const source of patterns) {
  let digest = 0;
  for (const flags of ["", "g", "y", "gy", "gu", "gm", "di"]) {
    for (const subject of ["", "abaab c\nab\x01a\x02", "b😀a😀", "é".repeat(520) + "aab"]) {
      let regexp;
      try {
        regexp = new RegExp(source, flags);
      } catch {
        continue;
      }
      const runs = [0, 1, 2].map(() => {
        const found = regexp.exec(subject);
        return [found, found?.index, found?.groups, found?.indices, regexp.lastIndex];
      });
      const text = show([
        runs,
        regexp.test(subject),
        subject.match(regexp),
        subject.replace(regexp, "-"),
        subject.replace(regexp, "[$&$1$<x>]"),
        subject.replace(regexp, (...all) => show(all.filter((v) => v !== subject))),
        subject.split(regexp),
        subject.split(regexp, 2),
        regexp.lastIndex,
      ]);
      for (let i = 0; i < text.length; i++) digest = (digest * 31 + text.charCodeAt(i)) | 0;
    }
  }
  console.log(source, digest);
}

/(\d+)-(\d+)/.test("from 12-34 on");
console.log(RegExp.$1, RegExp.$2, RegExp.$3, RegExp.lastMatch, RegExp.lastParen, RegExp.input);
console.log(RegExp.leftContext, RegExp.rightContext, Object.keys(RegExp.prototype).length);
console.log("a1b2".replace(/(\d)/g, () => RegExp.$1 * 2));

const own = /a/g;
let calls = 0;
own.exec = () => (calls++ ? null : Object.assign(["b"], { index: 1 }));
console.log("abc".replace(own, "-"), calls);
try {
  new RegExp("a", "x");
} catch (error) {
  console.log(error.message);
}
console.log(JSON.stringify(Object.entries(/(?<=(?<a>x)(?<b>y))z/.exec('xyz').groups)));
for (const pattern of [/A?(.*?(?:[a-z]?)*)*?!/, /(.*?([ab]*)*){0,2}a/, /^(?:(?:a|ab){1,2}){2}$/, /((?:a*)*[^a])+!/]) {
  console.log(JSON.stringify(['a', 'Abab', 'aaaaba', 'ababababab'].map((text) => pattern.exec(text))));
}

// Each entry builds something of size `n`, and returns an operation whose cost must not depend on it.
/* exported operations, repeat */
const repeat = (operation) => {
  for (let i = 0; i < 50; i++) operation(i);
};
const zeros = (n) => Array.from(new Uint8Array(n));
const text = (n) => 'line 12\n'.repeat(n * 2);
const built = (n) => text(n) + '.' + '.';
const withHole = (n) => {
  const array = zeros(n);
  delete array[n / 2];
  return array;
};
const given = (build, operation) => (n) => {
  const subject = build(n);
  return (i) => operation(subject, i, n);
};

const operations = {
  'search a whole text': given(text, (subject) => subject.includes('#')),

  // As many declarations in all, in scopes that grow with `n`.
  'compile a scope': given((n) => zeros(n / 16).map((_, i) => `var a${i}; const b${i} = 1;
    function c${i}() { return a${i} + b${i}; } { function d${i}() {} } switch (1) {}`).join(''), (body, i, n) => {
    for (let done = 0; i === 0 && done < 1 << 15; done += n) Function(body);
  }),
  'eval among many names': (n) => Function(`var ${zeros(n / 4).map((_, i) => `a${i}`)}; return (i) => eval('a0')`)(),

  'cycle a set': given((n) => new Set(zeros(n).keys()), (set) => {
    const [first] = set;
    set.delete(first);
    set.add(first);
  }),
  'delete from a dictionary': given((n) => {
    const dictionary = {};
    for (let i = 0; i < n / 4; i++) dictionary[`k${i}`] = i;
    return dictionary;
  }, (dictionary, i) => {
    delete dictionary[`k${i}`];
    dictionary[`k${i}`] = i;
  }),

  'shift and unshift': given(zeros, (array) => array.unshift(array.shift())),
  'splice near the front': given(zeros, (array) => array.splice(1, 0, ...array.splice(1, 2))),
  'shorten': given(zeros, (array) => array.length--),
  'shift with a hole': given(withHole, (array) => array.unshift(array.shift())),
  'splice with a hole': given(withHole, (array) => array.splice(1, 2, 3)),
  'shorten with a hole': given(withHole, (array) => array.pop() + array.length--),
  'shift an unfilled array': given((n) => new Array(n), (array) => array.shift()),

  'append': given((n) => ({ text: built(n) }), (box, i) => (box.text += i)),
  'prepend': given((n) => ({ text: built(n) }), (box, i) => (box.text = `${i} ${box.text}`)),
  'append the words that fit': (n) => {
    let line = built(n);
    return (i) => {
      for (const word of [i, 'word']) if ((line + word + ' ').length < Infinity) line += `${word} `;
    };
  },
  'refuse the words that do not fit': given(built, (line, i) => {
    for (const word of [i, 'word']) if ((line + ' ' + word).length < 9) line += word;
  }),
  'look up a long key': given((n) => {
    const key = text(n);
    return { key, map: new Map([[key, 1]]), object: { [key]: 1 } };
  }, ({ key, map, object }) => map.get(key) + object[key]),

  'search from an index': given(text, (subject) => subject.indexOf('\n', subject.length - 99)),
  'match at the start': given(text, (subject, i) => /^#/.test(subject.slice(i))),
  'match at an index': given(text, (subject) => /#/y.test(subject) || /\d+/g.exec(subject)),
};

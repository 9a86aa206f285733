// Seeded random functions. They pass values through registers, scopes, properties and every kind of
// control flow, which is where joining instructions into steps could go wrong.
const pick = (...choices) => choices[random(choices.length)];
const some = (most, make) => Array.from({ length: random(most + 1) }, make);

function generate(kind) {
  let names = 0;
  const variable = (scope) => pick(...scope);
  const place = (scope) =>
    pick(variable(scope), variable(scope), `o.${pick('p', 'q', 'r', 'slow')}`, `list[${random(4)}]`, 'this.t');

  function expression(scope, depth, pauses) {
    if (depth <= 0) return pick(variable(scope), variable(scope), random(4), pick('"s"', '""', 'null', 'undefined', '1.5', 'true', '2147483647'));
    const e = () => expression(scope, depth - 1 - random(2), pauses);
    return pick(
      () => `(${e()} ${pick('+', '-', '*', '%', '/', '|', '>>>', '<<', '<', '>=', '===', '!==', '==', '&&', '||', '??', ',')} ${e()})`,
      () => `(${e()} ${pick('+', '===', '<', '&&')} ${e()})`,
      () => `(${place(scope)} ${pick('=', '=', '+=', '||=', '??=')} ${e()})`,
      () => pick(`${place(scope)}++`, `(--${place(scope)})`, place(scope), place(scope)),
      () => `(${pick('!', 'typeof ', '-', 'void ')}(${e()}))`,
      () => `(typeof ${e()} ${pick('===', '!=')} "${pick('number', 'string', 'object', 'function', 'undefined', 'boolean')}")`,
      () => `(${e()} ? ${e()} : ${e()})`,
      () => `${pick('see', 'see', 'o.method', 'o?.method', 'risky', 'second')}(${some(3, e)})`,
      () => pick(`[${e()}, ${e()}][${random(3)}]`, `({ p: ${e()}, q: ${e()}, r: ${e()} }).${pick('p', 'r')}`, `(${e()})?.length`),
      () => `\`\${${e()}}-\${${e()}}\``,
      () => `((x, y = ${expression(scope, 0)}) => ${expression([...scope, 'x', 'y'], depth - 1)})(${some(2, e)})`,
      () => `new Box(${e()}).swap(${e()})`,
      () => (pauses ? `(${pauses} (${e()}))` : e()),
    )();
  }

  function block(outer, depth, inLoop) {
    const scope = [...outer];
    const e = () => expression(scope, 1 + random(3), kind.pauses);
    const inner = (loop = inLoop, ...more) => block([...scope, ...more], depth - 1, loop);
    const declare = (make) => {
      const name = `v${names++}`;
      const text = make(name);
      scope.push(name);
      return text;
    };
    const simple = () =>
      pick(
        () => declare((name) => `let ${name} = ${e()};`),
        () => declare((name) => `let ${pick(`[${name} = 7]`, `{ 0: ${name} }`)} = [${e()}];`),
        () => `see(${e()});`,
        () => `${e()};`,
        () => `later.push(() => ${expression(scope, 1)});`,
        () => `if (${e()}) ${pick(`return ${e()}`, `throw ${e()}`, ...(inLoop ? ['break', 'continue'] : ['see(0)']))};`,
      )();
    const compound = () => {
      const name = `v${names++}`;
      return pick(
        () => `if (${e()}) ${inner()} else ${inner()}`,
        () => `for (let n = 0, ${name} = ${e()}; n < 3; n++) ${inner(true, name)}`,
        () => `for (let ${name} ${pick('of [1, "two", o.p]', 'of count()', 'in { k: 1, l: 2 }')}) ${inner(true, name)}`,
        () => `try ${inner()} catch (${name}) ${inner(inLoop, name)}`,
        () => `try ${inner()} finally ${inner()}`,
        () => `switch (${e()}) { case 0: ${inner()} case "s": ${inner()} break; default: ${inner()} }`,
      )();
    };
    return `{ ${Array.from({ length: 1 + random(4) }, () => (depth > 0 && random(5) < 2 ? compound() : simple())).join(' ')} }`;
  }

  const strict = pick('', '"use strict";');
  return `${strict} return ${kind.head} (a, b, ${pick('c', 'c = a', '...c')}) { var w = b; ${block(['a', 'b', 'c', 'w'], 3, false)} return [a, b, w]; }`;
}

class Box {
  #value;
  constructor(value) {
    this.#value = value;
  }
  swap(value) {
    const old = this.#value;
    this.#value = value;
    return old ?? this.#value;
  }
}
const see = (...values) => (note(values.map((value) => `${typeof value} ${value}`)), values[0]);
const helpers = {
  Box,
  see,
  second: (_, value) => value,
  risky(value) {
    if (value) throw value;
    return 'safe';
  },
  *count() {
    try {
      yield* [1, 2];
    } finally {
      note('closed');
    }
  },
};
const kinds = [{ head: 'function' }, { head: 'function' }, { head: 'function*', pauses: 'yield' }, { head: 'async function', pauses: 'await' }];

async function attempt(source) {
  const later = [];
  const o = {
    p: 1,
    method(value) {
      return see(value, this.p);
    },
    get slow() {
      return see(this.q);
    },
    set slow(value) {
      this.q = see(value);
    },
  };
  const given = { ...helpers, later, o, list: [0, 1] };
  const run = new Function(...Object.keys(given), source)(...Object.values(given));
  for (const args of [[], [1, 0], ['s', 2, [3], 4]]) {
    try {
      const result = await run.apply({ t: 3 }, args);
      if (!result?.next) see(result);
      else for (let step, n = 0; !(step = n < 6 ? result.next(n++) : result[pick('return', 'throw')](9)).done; ) see(step.value);
    } catch (thrown) {
      see('threw', thrown instanceof Error ? thrown.name : thrown);
    }
    see(...later.splice(0).map((closure) => attemptClosure(closure)));
  }
}

function attemptClosure(closure) {
  try {
    return closure();
  } catch (thrown) {
    return thrown;
  }
}

(async () => {
  for (let n = 1; n <= 400; n++) {
    await attempt(generate(kinds[n % kinds.length]));
    if (n % 20 === 0) console.log(n, digest);
  }
})();

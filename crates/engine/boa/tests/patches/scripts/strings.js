// Seeded random concatenations and slices. Every earlier string must stay as it was.

for (const pieces of [["a", "bc", "def".repeat(30)], ["é", "x", "ÿ€".slice(0, 1)], ["a", "b", "€"]]) {
  const piece = () => pieces[random(pieces.length)];
  const pool = ["", "s".repeat(500), "t".repeat(700)];
  const kept = [];
  for (let step = 0; step < 3000; step++) {
    const from = random(pool.length);
    const text = pool[from];
    const results = [
      () => text + piece(),
      () => text + piece() + step,
      () => piece() + text,
      () => `(${text})${piece()}`,
      () => text.concat(piece(), piece()),
      () => text.slice(random(40)),
      () => text.slice(0, text.length - random(3)),
      () => (text.length < 1000 ? text + text : text.slice(text.length / 2)),
    ];
    const result = results[random(results.length)]();
    pool[random(10) ? from : random(pool.length)] = result;
    note(/(.{0,5})$/.exec(result.slice(-600))[1]);
    if (step % 25 === 0) kept.push(result);
  }
  kept.forEach(note);
  console.log(digest);
}

for (const text of ["abcabc", "ab€ab€"]) {
  const wanted = ["", "b", "bc", "€a", "€b".slice(1), "abcabcd"];
  console.log(wanted.map((part) => [0, 2, 6, 9].map((start) => text.indexOf(part, start))).join(" "));
}

const half = "x".repeat(2 ** 20);
for (const make of [() => half.repeat(512), () => half.padEnd(2 ** 29), () => Array(513).join(half)]) {
  try {
    console.log(make().length);
  } catch (error) {
    console.log(error);
  }
}

let rest = "x".repeat(200000);
while (rest.length > 1000) rest = rest.slice(1);
console.log(rest.length);

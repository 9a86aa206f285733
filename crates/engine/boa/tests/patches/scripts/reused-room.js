// Long strings are built from each other, dropped, and used as keys. None may change meanwhile.
const kept = Array.from({ length: 4 }, (_, i) => String(i).repeat(520));
const counts = new Map();
let text = kept[0];
for (let i = 0; i < 3000; i++) {
  const word = random(200) ? 'abc'[random(3)].repeat(1 + random(2)) : '€';
  const slot = random(4);
  switch (random(10)) {
    case 0: note((text + word + '.').slice(-5)); break;
    case 1: kept[slot] = text + word; break;
    case 2: kept[slot] = (word + text + word).slice(1); break;
    case 3: note(counts.get(text + word)); break;
    case 4: if (!random(9)) counts.set(text + word, i); break;
    case 5: if (!random(9)) text = kept[slot]; break;
    case 6: text = word + text; break;
    case 7: kept[slot] = text; break;
    default: text += word;
  }
  note(kept[slot].slice(0, 3) + kept[slot].slice(-3));
  if (i % 500 === 499) console.log(digest, text.length);
}
for (const [key, value] of counts) note(counts.get([...key].join('')) === value && key);
console.log(digest, counts.size);

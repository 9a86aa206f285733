const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
const million = 'a'.repeat(2 ** 20);
show(() => million.replace(/(.+)/g, '$1'.repeat(2 ** 15)));
show(() => 'a'.repeat(999).replaceAll('a', million));
show(() => String.raw({ raw: Array(999).fill(million) }));
const wide = 'ā'.repeat(2e6);
console.log(wide.indexOf(wide.slice(1e6) + 'b'), (wide + 'b').indexOf(wide.slice(1e6) + 'b'));
console.log(('\u0100' + '\u0201'.repeat(99) + '\u0102'.repeat(40)).indexOf('\u0102'.repeat(40)));
show(() => new Intl.ListFormat().format(Array(513).fill(million)));

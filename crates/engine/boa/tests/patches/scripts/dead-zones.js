const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
const uses = ['x--', '++x', 'x += 1', 'x ||= 1', 'x = 1', '[x] = [1]', '({ x } = { x: 1 })', 'for (x of [1]);', 'for (x in { a: 1 });'];
for (const declaration of ['let x = 1', 'const x = 1', 'class x {}']) {
  for (const capture of ['', '() => x']) {
    const names = uses.map((use) => Function(`const names = [];
      for (const again of [0, 1]) try { if (again) x; else { ${use} } } catch (error) { names.push(error.name[0]); }
      ${declaration}; ${capture}; return names.join('')`)());
    console.log(declaration, capture, names);
  }
}
show(() => { for (let i = i; ;) return i; });
show(() => { class A { [A.name]() {} } });
show(() => { class A { static a = A.name; } return A.a; });
show(() => { 'use strict'; for (undeclared of [1]); });
show(() => { 'use strict'; for (undeclared in { a: 1 }); });

const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
for (const [source, flags = ''] of [
  ['('], [')'], ['*'], ['a**'], ['^*'], ['['], ['[b-a]'], ['a{2,1}'], ['\\'], ['(?<a'], ['(?x'], ['{1}'],
  ['{', 'u'], ['\\-', 'u'], ['\\u1', 'u'], ['[\\d-a]', 'u'], ['a{', 'u'],
]) show(() => new RegExp(source, flags));
for (const source of ['x = /(/g', 'x = /[/]\\/)/', 'if (1) /a{2,1}/iu.test("")']) show(() => eval(source));

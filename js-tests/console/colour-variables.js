// FORCE_COLOR colours output that is not a terminal, and NO_COLOR does not undo that.
delete process.env.NO_COLOR;
for (const level of ['1', '0', 'true']) {
  process.env.FORCE_COLOR = level;
  console.log('plain', 1, ['s', null]);
}
delete process.env.FORCE_COLOR;
console.log(1);

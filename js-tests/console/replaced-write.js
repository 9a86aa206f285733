// The global console goes through process.stdout.write exactly while a script has replaced it.
const { write } = process.stdout;
const captured = [];
console.log('before');
process.stdout.write = (text) => captured.push(text);
console.log('hidden', { a: 1 });
process.stdout.write = () => {
  throw new Error('ignored');
};
console.log('lost');
process.stdout.write = write;
console.log(captured);

process.stdout.cork();
process.stdout.write('first\n');
console.log('second');
process.stdout.uncork();

console._stdout = {
  write: (text) => process.stdout.write(text.toUpperCase()),
  listenerCount: () => 1,
  once() {},
  removeListener() {},
};
console.log('redirected');

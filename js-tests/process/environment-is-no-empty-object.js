// What the engine has learnt about a name from `{}` does not hold for process.env or process.stdout.
process.env.PORT = '80';
const port = (options) => options.PORT ?? process.env.PORT;
const put = (object, key) => (object[key] = 'set');
put({}, 'FRESH');
put(process.env, 'FRESH');
console.log(port({}), process.env.FRESH, {}.once, typeof process.stdout.once);

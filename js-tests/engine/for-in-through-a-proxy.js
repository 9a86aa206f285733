const keys = (object) => {
  const found = [];
  for (const key in object) found.push(key);
  return found;
};
const child = Object.assign(Object.create({ inherited: 1 }), { own: 1 });
console.log(keys(new Proxy(child, {})));
console.log(keys(new Proxy(child, { getPrototypeOf: () => ({ trapped: 1 }) })));

// A .js file that only works as an ES module is one.
console.log(await Promise.resolve(typeof require), this);

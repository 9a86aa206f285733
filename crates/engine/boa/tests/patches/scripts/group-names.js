const doubled = /^(?:(?<x>a)|(?<x>b)|c)\k<x>$/;
console.log(['aa', 'bb', 'ab', 'a', 'b', 'c', 'cc'].map((text) => doubled.test(text)));
console.log(/(?<𝑓𝑜𝑥>fox)\k<𝑓𝑜𝑥>/.exec('foxfox').groups.𝑓𝑜𝑥);

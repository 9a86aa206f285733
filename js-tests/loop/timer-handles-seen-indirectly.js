// A timer's object is there for every way of getting hold of it, however indirect.
const kind = (value) => value?.constructor.name;
const later = (callback) => setImmediate(callback);
const viaTwo = (callback) => later(callback);

clearImmediate(viaTwo(() => console.log('never')));
console.log([() => {}].map((callback) => setTimeout(callback)).map(kind));
Promise.resolve().then(() => setTimeout(() => {})).then((timer) => console.log(kind(timer)));

viaTwo(function () {
  (() => console.log('arrow', kind(this)))();
});
viaTwo(function () {
  console.log('eval', kind(eval('this')));
});
setImmediate((...values) => {
  console.log(values);
  setInterval(function (name) {
    console.log(name, kind(this));
    clearInterval(this);
  }, 1, 'interval');
}, 1, 2);

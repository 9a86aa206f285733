// A callback finds its Timeout or Immediate as `this`, even when the script did not keep it.
setInterval(function (...args) {
  console.log(this.constructor.name, this.hasRef(), args);
  clearInterval(this);
  setImmediate(function () {
    console.log((() => this.constructor.name)());
    setTimeout(function () { console.log(eval('this').constructor.name); });
  });
}, 1, 'a', 2);

// `ref` and `unref` let a `this` that is no timer pass, and leave the timer alone.
const timer = setTimeout(() => console.log('fired'), 1);
const stranger = {};
console.log(timer.unref.call(stranger) === stranger, timer.ref.call(stranger) === stranger);
console.log(timer.hasRef());

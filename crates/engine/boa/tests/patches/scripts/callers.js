function look() {
  return String(look.caller && look.caller.name);
}
const arrow = () => look();
console.log(look.caller, arrow());
console.log((function plain() { return look(); })());
console.log((function strict() { 'use strict'; return look(); })());
console.log((function evaluating() { return eval('look()'); })());
console.log((function forwarding() { return look.call(); })());
console.log((function mapping() { return [1].map(look); })());
console.log((function outer() { return (function () { return arguments.callee.caller.name; })(); })());

for (const refusing of [arrow, class {}, { method() {} }.method, function* () {}, Math.max, look.bind(), Object.create(look)]) {
  try {
    console.log(refusing.caller);
  } catch (error) {
    console.log(error.name);
  }
}

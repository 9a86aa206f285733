const { mock } = require('node:test');
const add = mock.fn((a, b) => a + b, (a, b) => a * b, { times: 2 });
add.mock.mockImplementationOnce(() => 'once');
console.log(add(2, 3), add(2, 3), add(2, 3), add.length, add.mock.callCount());
console.log(add.mock.calls.map((call) => [call.arguments, call.result]));

class Clock {
  zone = 'UTC';
  get hour() { return 1; }
  read() { throw new Error('stopped'); }
}
const clock = new Clock();
mock.method(clock, 'read');
mock.getter(clock, 'hour', () => 2);
const zone = mock.property(clock, 'zone', 'CET');
try {
  clock.read();
} catch {
  const [call] = clock.read.mock.calls;
  console.log(call.error.message, call.this === clock);
}
console.log(clock.hour, clock.zone, zone.mock.accessCount());
const Made = mock.fn(Clock);
console.log(new Made() instanceof Clock, Made.mock.calls[0].target === Clock);
mock.method(globalThis, 'setTimeout', () => 'fake');
console.log(setTimeout());
mock.reset();
console.log(clock.hour, clock.zone, clock.read.mock, setTimeout.mock);

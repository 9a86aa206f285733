// However a variable is set or removed, it is text, and TZ moves the local time.
const property = { value: 1, writable: true, enumerable: true, configurable: true };
console.log(typeof Object.defineProperty(process.env, 'DEFINED', property).DEFINED);
require('../scratch.cjs').attempt(
  () => Object.defineProperty(process.env, 'FIXED', { value: 1 }),
  () => Object.defineProperty(process.env, 'COMPUTED', { get: Date }),
  () => delete process.env[Symbol.iterator],
);
process.env.TZ = 'Asia/Tokyo';
console.log(new Date(0).getHours());
delete process.env.TZ;
console.log('TZ' in process.env, Intl.DateTimeFormat().resolvedOptions().timeZone !== 'Asia/Tokyo');

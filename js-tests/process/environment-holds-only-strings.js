// However a variable is set or removed, it is text, and TZ moves the local time.
const property = { value: 1, writable: true, enumerable: true, configurable: true };
console.log(typeof Object.defineProperty(process.env, 'DEFINED', property).DEFINED);
process.env.TZ = 'Asia/Tokyo';
console.log(new Date(0).getHours());
delete process.env.TZ;
console.log('TZ' in process.env, Intl.DateTimeFormat().resolvedOptions().timeZone !== 'Asia/Tokyo');

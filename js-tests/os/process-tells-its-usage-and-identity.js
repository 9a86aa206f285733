const { attempt } = require('../scratch.cjs');

const before = process.memoryUsage();
const kept = Array.from({ length: 200_000 }, (_, id) => ({ id }));
console.log(Object.keys(before), process.memoryUsage().heapUsed > before.heapUsed, kept.length);
console.log(before.rss > 1e6, process.memoryUsage.rss() > 1e6, process.availableMemory() > 0);

const total = process.cpuUsage();
const since = process.cpuUsage(total);
console.log(Object.keys(total), total.user + total.system > 0, since.user >= 0, since.system >= 0);
attempt(() => process.cpuUsage(1), () => process.cpuUsage({}));

const { uid, gid } = require('node:os').userInfo();
console.log(process.geteuid() === uid, process.getegid() === gid, typeof process.getuid(), typeof process.getgid());
console.log(typeof process.ppid, process.umask() <= 0o777, process.features.require_module, process.mainModule === module);

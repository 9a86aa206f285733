const flags = process.allowedNodeEnvironmentFlags;
console.log(['-r', 'no_warnings', '--require=x', '--max-old-space-size', '--r', '--virtual', 1].map((flag) => flags.has(flag)));
console.log(flags.add('--mine').has('--mine'), flags.delete('-r'), flags instanceof Set, [...flags].includes('--import'));
console.log(typeof process.config.variables, process.versions.v8.split('.')[0], process.debugPort, process.domain);
console.log(process.getgroups().includes(process.getegid()), process.execArgv);

const timer = setTimeout(() => console.log('never'), 1e6);
process.unref(timer);
process.ref({ [Symbol.for('nodejs.ref')]: () => console.log('ref') });
process.ref(null);
for (const attempt of [() => process.cpuUsage({ user: -1, system: 0 }), () => process.loadEnvFile('none.env')]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.name, error.code);
  }
}

const { user, system } = process.threadCpuUsage();
console.log(user + system > 0, Object.keys(process.resourceUsage()).join(), process.resourceUsage().maxRSS > 0);
const os = require('node:os');
console.log(os.networkInterfaces().lo[0], os.constants.priority.PRIORITY_HIGH, process.features.tls);
process.env[''] = process.env['a=b'] = 'lost';
console.log(process.env[''], process.env['a=b'], Reflect.deleteProperty(process, 'exitCode'));

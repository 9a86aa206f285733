// The stages of a traced call, in each of the three styles, when it succeeds and when it fails.
import { tracingChannel } from 'node:diagnostics_channel';

const tracer = tracingChannel('work');
const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const listeners = Object.fromEntries(stages.map((stage) => [stage, (story, name) => console.log(name, story)]));
const fail = () => {
  throw 'failed';
};
console.log(tracer.traceSync(() => 'unheard'), tracer.hasSubscribers);
tracer.subscribe(listeners);
console.log(tracer.traceSync((n) => n + 1, { id: 1 }, null, 1));
await Promise.try(() => tracer.traceSync(fail)).catch(console.log);
console.log(await tracer.tracePromise(async () => 3));
await tracer.tracePromise(async () => fail()).catch(console.log);
await new Promise((done) => tracer.traceCallback(setTimeout, 0, {}, null, done, 1, null, 4));
tracer.traceCallback((done) => done('refused'), -1, {}, null, console.log);
console.log(tracer.unsubscribe(listeners), tracer.unsubscribe(listeners));

const { assign, createActor, createMachine } = require('xstate');

const count = assign({ jobs: ({ context, event }) => context.jobs + event.size });
const actor = createActor(createMachine({
  context: { jobs: 0 },
  initial: 'idle',
  states: {
    idle: { on: { start: { target: 'busy', actions: count } } },
    busy: { after: { 60_000: 'idle' }, on: { finish: 'idle' } },
  },
})).start();
(function burst(rounds) {
  if (rounds === 0) return console.log(actor.getSnapshot().context.jobs);
  for (let size = 0; size < 100; size++) {
    actor.send({ type: 'start', size });
    actor.send({ type: 'finish' });
  }
  setImmediate(burst, rounds - 1);
})(120);

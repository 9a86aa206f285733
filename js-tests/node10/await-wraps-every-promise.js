// How many promise jobs each form takes. Node 10 puts a new promise around whatever is awaited.
const done = Promise.resolve(1);
const thenable = { then: (resolve) => resolve(1) };
const started = async (generator) => { await generator.next(); return generator; };
const forms = {
  'a value': async () => { await 1; },
  'an object': async () => { await {}; },
  'a promise': async () => { await done; },
  'a pending promise': async () => { await done.then().then().then().then(); },
  'a rejection': async () => { try { await Promise.reject(1); } catch (error) { /* Counted too. */ } },
  'a thenable': async () => { await thenable; },
  'two in a row': async () => { await done; await done; },
  'a returned promise': async () => done,
  'a yielded value': () => (async function* () { yield 1; })().next(),
  'a yielded promise': () => (async function* () { yield done; })().next(),
  'a generator that returns a promise': () => (async function* () { return done; })().next(),
  'return() before the start': () => (async function* () {})().return(done),
  'return() at a yield': async () => (await started((async function* () { yield; })())).return(done),
  'for await over values': async () => { for await (const each of [1, 2]); },
  'for await over promises': async () => { for await (const each of [done, done]); },
  'for await over a generator': async () => { for await (const each of (async function* () { yield 1; })()); },
  'leaving a for await': async () => { for await (const each of (async function* () { yield 1; })()) break; },
  'Promise.resolve': () => Promise.resolve(done),
  'Promise.all': () => Promise.all([done, done]),
  finally: () => done.finally(() => done),
};

function measure([[name, form], ...rest]) {
  let jobs = 0;
  const count = () => void (++jobs < 40 && done.then(count));
  form().then(() => console.log(`${name}: ${jobs}`));
  done.then(count);
  if (rest.length > 0) setImmediate(measure, rest);
}
measure(Object.entries(forms));

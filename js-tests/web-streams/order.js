// Random programs on web streams, each event with the microtask that it came in.
async function scenario(seed) {
  const random = (n) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 12) % n;
  const pick = (...choices) => choices[random(choices.length)];
  const events = [];
  let tick = 0;
  const log = (event) => tick < 70 && events.push(`${event}@${tick}`);
  const show = (result) => (result?.done ? '$' : `${result?.value ?? ''}`);
  const watch = (name, promise) => promise.then((it) => log(name + show(it)), (error) => log(`${name}!${error?.code ?? error}`));
  const agenda = [];
  const sometime = (name, action) => {
    const at = random(16);
    (agenda[at] ??= []).push(() => {
      try { const result = action(); if (result?.then) watch(name, result); } catch (error) { log(`${name} threw ${error.code}`); }
    });
  };
  const perhaps = (name, action) => random(5) === 0 && sometime(name, action);
  const hook = (name, body) => {
    const style = pick('sync', 'sync', 'sync', 'sync', 'async', 'async', 'slow', 'slow', name.endsWith('start') ? 'sync' : pick('sync', 'throw', 'reject'));
    return (...values) => {
      log(name);
      body?.(...values);
      if (style === 'throw') throw name;
      if (style === 'reject') return Promise.reject(name);
      if (style !== 'sync') return style === 'async' ? Promise.resolve() : Promise.resolve().then().then();
    };
  };
  const strategy = (least) => ({ highWaterMark: least + random(3) });

  function readable(isBytes) {
    let controller;
    let left = random(5);
    const early = random(3);
    const give = () => {
      if (left-- <= 0) { controller.close(); return controller.byobRequest?.respond(0); }
      if (!controller.byobRequest || left % 2) return controller.enqueue(isBytes ? Uint8Array.of(left, 7, 8) : left);
      controller.byobRequest.view[0] = left;
      controller.byobRequest.respond(1);
    };
    perhaps('error', () => controller.error('broken'));
    perhaps('give', give);
    return new ReadableStream({
      type: isBytes ? 'bytes' : undefined,
      autoAllocateChunkSize: isBytes ? pick(undefined, 4) : undefined,
      start: hook('start', (given) => { controller = given; for (let i = 0; i < early && left >= 0; i++) give(); }),
      pull: hook('pull', give),
      cancel: hook('cancel'),
    }, strategy(0));
  }
  function writable() {
    let controller;
    perhaps('w.error', () => controller.error('jammed'));
    const start = hook('w.start', (given) => { controller = given; });
    return new WritableStream({ start, write: hook('write'), close: hook('close'), abort: hook('abort') }, strategy(1));
  }
  function transform() {
    let controller;
    const copies = random(3);
    perhaps('terminate', () => controller.terminate());
    return new TransformStream({
      start: hook('t.start', (given) => { controller = given; }),
      transform: hook('transform', (chunk) => { for (let i = 0; i < copies; i++) controller.enqueue(chunk); }),
      flush: hook('flush'),
      cancel: hook('t.cancel'),
    }, strategy(1), strategy(0));
  }
  function write(stream) {
    const writer = stream.getWriter();
    watch('w.closed', writer.closed);
    for (let i = 0; i < 3; i++) sometime('writer.write', () => writer.write(i));
    sometime('ready', () => writer.ready);
    if (random(2)) sometime('writer.close', () => writer.close());
    perhaps('writer.abort', () => writer.abort('stop'));
    perhaps('writer.release', () => writer.releaseLock());
  }
  function read(stream, isBytes, name = '') {
    const way = pick('reader', 'iterate', 'pipe', isBytes ? 'byob' : 'reader');
    if (way === 'pipe') {
      const aborter = new AbortController();
      const [sink, prevents] = [writable(), random(5) === 0];
      perhaps('signal', () => aborter.abort('signal'));
      const options = { signal: aborter.signal, preventClose: prevents, preventAbort: prevents, preventCancel: prevents };
      sometime(`${name}pipe`, () => stream.pipeTo(sink, options));
    } else if (way === 'iterate') {
      let left = random(6);
      sometime(`${name}loop`, async () => { for await (const chunk of stream) { log(`${name}got${chunk}`); if (left-- === 0) break; } });
    } else {
      const reader = stream.getReader(way === 'byob' ? { mode: way } : {});
      watch(`${name}closed`, reader.closed);
      for (let i = 0; i < 5; i++) sometime(`${name}read`, () => (way === 'byob' ? reader.read(new Uint8Array(2), { min: 1 + (i % 2) }) : reader.read()));
      perhaps(`${name}reader.cancel`, () => reader.cancel('enough'));
      perhaps(`${name}release`, () => reader.releaseLock());
    }
  }

  random(1);
  const shape = pick('read', 'bytes', 'write', 'transform', 'through', 'tee', 'tee-bytes');
  const isBytes = shape.endsWith('bytes');
  if (shape === 'write') write(writable());
  else if (shape === 'transform') { const pair = transform(); write(pair.writable); read(pair.readable); }
  else if (shape === 'through') read(readable().pipeThrough(transform()));
  else if (shape.startsWith('tee')) readable(isBytes).tee().forEach((branch, at) => read(branch, isBytes, 'ab'[at] + '.'));
  else read(readable(isBytes), isBytes);
  for (; tick < 70; await null, tick++) agenda[tick]?.forEach((action) => action());
  await new Promise(setImmediate);
  return `${shape}: ${events.join(' ')}`;
}

// In these, Node trips over its own state, or reads on from a pipe whose destination has failed.
const DIFFERENT = [20, 22, 26, 39, 59, 83, 93, 104, 117];

process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
(async () => {
  for (let seed = 1; seed <= 120; seed++) if (!DIFFERENT.includes(seed)) console.log(seed, await scenario(seed * 7919));
})();

// What attacker.js passes to built-ins. It runs while prototypes are tampered with, so it keeps to
// functions saved at the start.
globalThis.arsenal = (() => {
  const { random, floor } = Math;
  const { apply, construct } = Reflect;
  const { setTimeout, setInterval, clearTimeout, clearImmediate, Buffer, Proxy, Object, ArrayBuffer } = globalThis;
  const load = globalThis.process?.getBuiltinModule;

  const below = (count) => floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const attempt = (action) => {
    try {
      return action();
    } catch {}
  };

  /** The last few of some kind of thing. */
  function recent(size) {
    const slots = Array(size).fill();
    let next = 0;
    return { slots, oldest: () => slots[next % size], keep: (value) => (slots[next++ % size] = value) };
  }
  const [buffers, timers, results] = [recent(6), recent(6), recent(40)];

  /** Set by the attacker: makes another call on the object that is in mid-call. */
  const hooks = { reenter() {} };
  let mischiefLeft = 0;
  const each = ({ slots }, action) => {
    for (let at = 0; at < slots.length; at++) attempt(() => action(slots[at]));
  };
  const MISCHIEF = [
    () => {
      throw pick([new Error('hostile'), undefined, revoked(), Symbol('thrown')]);
    },
    () => each(buffers, (buffer) => buffer.transfer()),
    () => each(buffers, (buffer) => buffer.resize(pick([0, 1, 3, 64]))),
    () => each(timers, (timer) => pick([clearTimeout, clearImmediate])(timer)),
    () => each(timers, (timer) => timer[pick(['refresh', 'ref', 'unref', 'close'])]()),
    () => hooks.reenter(),
    () => hooks.reenter(),
    () => {},
  ];
  const misbehave = () => mischiefLeft-- > 0 && pick(MISCHIEF)();
  /** A function that misbehaves and then gives `result()`. */
  const trap = (result) => () => (misbehave(), result());

  function revoked() {
    const { proxy, revoke } = Proxy.revocable(pick([{}, [], () => {}]), {});
    revoke();
    return proxy;
  }
  const resizable = () => buffers.keep(new ArrayBuffer(16, { maxByteLength: 64 }));
  const view = () =>
    construct(pick([Uint8Array, Uint8Array, Uint16Array, Float64Array, DataView]), pick([[resizable()], [resizable(), 8], [resizable(), 8, 1]]));
  const bytes = () => (Buffer ? Buffer.from(resizable()) : view());
  const spoiled = (make) => () => {
    const value = make();
    pick([MISCHIEF[1], MISCHIEF[2]])();
    return value;
  };
  const nested = (wrap) => () => {
    let value = 0;
    for (let depth = 0; depth < 1500; depth++) value = wrap(value);
    return value;
  };

  const PLAIN = [0, 0, 1, 1, 2, 3, 8, 17, true, false, undefined, null, 'utf8', 'hex', 'base64', 'utf16le', 'data',
    'error', 'file', 'file', 'folder', 'folder/inner', 'link', 'r+', 'w', 'a', '.', 'file:///file', 'x:/a?b=c#d'];
  const ODD = [-1, -0, 0.5, NaN, Infinity, -Infinity, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 2 ** 32 - 1, 2 ** 53 - 1, 2 ** 53,
    2 ** 63, 2 ** 64, 1e308, -1e308, 1n, -(2n ** 70n), Symbol('odd'), Symbol.iterator, '', '\0', '\ud800', 'é😀\udc00', '%', '%s%d%j%o%O%c%',
    '__proto__', '..', '/', '//', '\\\\?\\é', 'é:', '\x1b[', '\r\n', '1e999', 'é'.repeat(300)];
  const scalar = () => pick(pick([PLAIN, ODD]));
  const coercing = () => ({ [Symbol.toPrimitive]: trap(() => pick(pick([PLAIN, PLAIN, ODD]))) });
  const callback = () =>
    function () {
      misbehave();
      return mischiefLeft > 0 ? any() : undefined;
    };
  /** Has every property, or seems to. */
  const options = () => new Proxy({}, { get: trap(() => (below(2) && mischiefLeft > -20 ? any() : undefined)) });
  function spy(target) {
    const handler = { __proto__: null };
    const name = pick(['get', 'set', 'has', 'ownKeys', 'getPrototypeOf', 'getOwnPropertyDescriptor', 'defineProperty', 'apply']);
    const forward = Reflect[name];
    handler[name] = (...args) => (misbehave(), apply(forward, undefined, args));
    return new Proxy(target, handler);
  }
  function booby(object) {
    const key = pick([0, 1, 'length', 'name', 'message', 'stack', 'code', 'cause', 'constructor', 'then', 'byteLength',
      'buffer', 'size', '_events', Symbol.toStringTag, Symbol.iterator, Symbol.for('nodejs.util.inspect.custom')]);
    const property = below(2) ? { __proto__: null, get: trap(scalar) } : { __proto__: null, value: any() };
    property.enumerable = true;
    attempt(() => Object.defineProperty(object, key, property));
    return object;
  }

  const CONTAINERS = [
    () => ({}),
    () => [any(), any()],
    () => [bytes(), bytes()],
    () => new Map().set(any(), any()),
    () => new Set().add(any()),
    () => new (pick([Error, TypeError]))('made', { __proto__: null, cause: any() }),
    () => new Date(pick([0, NaN, 8.64e15])),
    () => /a/gy,
    () => Object(scalar()),
    callback,
    view,
    bytes,
    resizable,
  ];
  const container = () => pick(CONTAINERS)();
  const HOSTILE = [
    container, coercing, coercing, options, options, revoked, spoiled(view), spoiled(bytes), spoiled(resizable),
    () => pick(ODD),
    () => pick(ODD),
    () => pick(results.slots),
    () => pick(timers.slots),
    () => specimen(),
    () => spy(container()),
    () => booby(container()),
    () => booby(specimen()),
    () => Object.freeze(specimen()),
    () => Object.setPrototypeOf(container(), pick([() => null, options, revoked, container])()),
    () => ({ length: pick(ODD) }),
    () => ({ then: callback() }),
    () => ({ [Symbol.iterator]: () => ({ next: trap(() => ({ done: mischiefLeft < 0, value: scalar() })) }) }),
    () => new SharedArrayBuffer(8),
    () => {
      const cycle = container();
      return (cycle[0] = cycle.cause = cycle);
    },
    // Turning this into a string would only test the engine's `join`.
    () => (below(8) ? [] : Object.assign(Array(2 ** 32 - 1), { join: null })),
    () => (below(8) ? [] : pick([nested((inner) => [inner]), nested((cause) => ({ cause })), nested((inner) => new Proxy(Object(inner), {}))])()),
  ];
  const FRIENDLY = [() => pick(PLAIN), () => pick(PLAIN), () => pick(PLAIN), callback, callback, bytes];
  const any = () => attempt(pick(below(2) ? HOSTILE : FRIENDLY));

  // These take the loop to make, so one is always kept ready.
  let handle;
  const reopen = () => load?.('fs/promises').open('/opened', 'w+').then((opened) => (handle = opened));

  // Whatever the arguments, sockets aim only at the test's own: see peers.rs.
  const { peers } = globalThis;
  const net = load?.('net');
  const [sockets, servers] = [recent(12), recent(4)];
  let pipes = 0;
  const pipe = (number) => ({ __proto__: null, path: `${peers.folder}/${number}` });
  const loopback = (port) => ({ __proto__: null, host: '127.0.0.1', port });
  function aim(prototype, name, address, settings) {
    const original = prototype[name];
    prototype[name] = function (given, done) {
      const options = address();
      if (given !== undefined) options[pick(settings)] = given;
      return apply(original, this, [options, done]);
    };
  }
  if (peers) {
    aim(net.Socket.prototype, 'connect', () => (below(2) ? loopback(peers.port) : pipe(pipes)),
      ['timeout', 'noDelay', 'keepAlive', 'autoSelectFamily', 'signal']);
    aim(net.Server.prototype, 'listen', () => (below(4) ? pipe(++pipes) : loopback(0)),
      ['backlog', 'signal', 'exclusive', 'readableAll']);
  }
  /** Keeps a socket or server, and closes an old one so that descriptors do not run out. */
  function hold(kept, close, fresh) {
    attempt(() => kept.oldest()[close]());
    return kept.keep(fresh.on('error', () => {}));
  }
  const holdSocket = (socket) => hold(sockets, 'destroy', socket);
  const dial = () => holdSocket(new net.Socket({ allowHalfOpen: !below(2) }).connect().on('data', callback()));
  const serve = () => hold(servers, 'close', net.createServer(holdSocket).listen());
  const connected = peers && new Promise((resolve) => dial().on('connect', resolve).on('close', resolve));
  if (peers) MISCHIEF.push(() => pick(sockets.slots)?.[pick(['destroy', 'end', 'pause', 'resume', 'resetAndDestroy'])]());

  /** One of each kind of object that built-ins make. */
  const SPECIMENS = [
    () => timers.keep(setTimeout(callback(), below(3))),
    () => timers.keep(setInterval(callback(), 50)),
    () => new AbortController(),
    () => AbortSignal.any([AbortSignal.timeout(1)]),
    () => new CustomEvent('data'),
    () => new EventTarget(),
    () => new DOMException('made'),
    () => new URL('x://a:b@c:1/d?e=f#g'),
    () => new URLSearchParams('a=b&c=d'),
    () => new URLSearchParams('a=b').entries(),
    () => new TextDecoder(pick(['utf-8', 'utf-16le', 'latin1'])),
    () => new TextEncoder(),
    () => new PerformanceObserver(callback()),
    () => performance.mark('data'),
    ...(load ? [
      bytes,
      () => timers.keep(setImmediate(callback())),
      () => new (load('events'))().on('data', callback()).once('data', callback()).on('newListener', callback()),
      () => load('events').on(new EventTarget(), 'data'),
      () => new (load('events').EventEmitterAsyncResource)({ name: 'made' }),
      () => new (load('async_hooks').AsyncLocalStorage)(),
      () => new (load('async_hooks').AsyncResource)('made'),
      () => new console.Console(new (load('stream').PassThrough)()),
      () => (reopen(), handle),
      () => load('fs').statSync('/'),
      () => load('fs').readdirSync('/', { withFileTypes: true })[0],
      () => load('fs').createReadStream('/file'),
      () => load('fs').createWriteStream('/written'),
      () => load('module').createRequire('/file'),
      () => new (load('module'))('/file'),
      () => new (load('net').Socket)(),
      () => load('net').createServer(),
      () => load('perf_hooks').createHistogram(),
      () => load('perf_hooks').monitorEventLoopDelay(),
      () => load('readline').createInterface({ input: specimenStream(), output: specimenStream(), terminal: !below(2) }),
      () => specimenStream(),
      () => load('stream').Readable.from(['a', 'b']),
      () => new (load('stream').Writable)({ write: callback() }),
      () => new (load('string_decoder').StringDecoder)(pick(['utf8', 'utf16le', 'base64'])),
      () => load('timers/promises').setInterval(1),
      () => load('node:test').mock.fn(callback()).mock,
      () => load('url').parse('x://a/b?c'),
    ] : []),
    // An earlier socket has had time to connect, or to be accepted.
    ...(peers ? [dial, serve, () => (dial(), pick(sockets.slots) ?? dial())] : []),
  ];
  const specimenStream = () => new (load('stream').PassThrough)();
  const specimen = () => pick(SPECIMENS)();

  const allowMischief = () => (mischiefLeft = 8);
  return { SPECIMENS, allowMischief, any, attempt, below, callback, connected, hooks, load, pick, reopen, results, trap };
})();

// Finds every function that jsrun gives scripts, and calls one at a time for main.rs.
globalThis.attacker = (async () => {
  const { SPECIMENS, allowMischief, any, attempt, below, callback, connected, hooks, load, pick, reopen, results, trap } = globalThis.arsenal;
  const { apply, construct, defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const isObject = (value) => Object(value) === value;

  // The language's own objects are the engine's to test.
  const LANGUAGE = `AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array BigUint64Array Boolean
    DataView Date DisposableStack Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Int16Array
    Int32Array Int8Array Intl Iterator JSON Map Math Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set
    SharedArrayBuffer String SuppressedError Symbol SyntaxError Temporal TypeError Uint16Array Uint32Array Uint8Array
    Uint8ClampedArray URIError WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval
    isFinite isNaN parseFloat parseInt unescape arsenal attacker peers`.split(/\s+/).map((name) => globalThis[name]).filter(isObject);
  const generators = [function* () {}, async function* () {}].flatMap((it) => [it, it.prototype]);
  const unnamed = [Uint8Array, Uint8Array.prototype, async () => {}, ...generators].map(getPrototypeOf);
  const seen = new Set([...LANGUAGE, ...LANGUAGE.map((it) => it.prototype), ...unnamed]);

  const targets = [];
  /** For each object that the walk met: its methods, and how to make a fit `this` for them. */
  const owners = new Map();

  function walk(object, name) {
    if (!isObject(object) || seen.has(object)) return;
    seen.add(object);
    const owner = { object, methods: [], makers: [] };
    owners.set(object, owner);
    for (const key of ownKeys(object)) {
      const path = `${name}.${String(key)}`;
      const { get, set, value = attempt(() => object[key]) } = getOwnPropertyDescriptor(object, key);
      for (const method of [get, set, value]) {
        if (typeof method !== 'function' || LANGUAGE.includes(method)) continue;
        owner.methods.push(method);
        targets.push({ name: path, method, owner });
      }
      // Some getters reject a promise when `this` is their prototype.
      if (value instanceof Promise) attempt(() => value.catch(() => {}));
      walk(value, path);
    }
    walk(getPrototypeOf(object), `${name}.__proto__`);
  }

  if (load) {
    const fs = load('fs');
    fs.mkdirSync('folder');
    for (const name of ['file', 'folder/inner']) fs.writeFileSync(name, 'exports.é = 1');
    fs.symlinkSync('folder', 'link');
  }
  await reopen();
  await connected;
  for (const id of load?.('module').builtinModules ?? []) walk(load(id), id);
  walk(globalThis, 'globalThis');
  for (const make of SPECIMENS) {
    for (let link = Object(make()); (link = getPrototypeOf(link)); ) {
      walk(link, `${link.constructor.name}.prototype`);
      owners.get(link)?.makers.push(make);
    }
  }

  const SHARED = [
    [Object.prototype, ['then', 'length', 'code', 'get', 'value', 'encoding', 'signal', 'data', '_events', Symbol.toPrimitive]],
    [Array.prototype, ['push', 'constructor', Symbol.iterator]],
    [Promise.prototype, ['then', 'constructor']],
    [Function.prototype, ['call', 'apply', Symbol.hasInstance]],
    [Error.prototype, ['name', 'message', 'stack', 'toString']],
    [Error, ['prepareStackTrace', 'stackTraceLimit', 'captureStackTrace']],
    [Uint8Array.prototype, ['length', 'buffer', 'constructor']],
  ];

  /** Runs `action` while one property of a shared object or of `near` is not what it should be. */
  function whileTampered(near, action) {
    const [object, keys] = below(2) ? pick(SHARED) : [near, ownKeys(near)];
    const key = pick(keys);
    const original = getOwnPropertyDescriptor(object, key);
    if (original) Object.setPrototypeOf(original, null);
    const value = any();
    const fake = below(2) ? { __proto__: null, value } : { __proto__: null, get: trap(() => value), set: callback() };
    fake.configurable = true;
    defineProperty(object, key, fake);
    attempt(action);
    if (original) defineProperty(object, key, original);
    else deleteProperty(object, key);
  }

  function call(method, receiver) {
    const args = [any(), any(), any(), any()];
    args.length = pick([0, 1, 1, 2, 2, 2, 3, 3, 4]);
    if (!below(4)) args[args.length] = callback();
    return () => results.keep(below(8) ? apply(method, receiver, args) : construct(method, args, below(2) ? method : any()));
  }

  // Most mistakes would otherwise end the program from a later callback.
  const capture = globalThis.process?.setUncaughtExceptionCaptureCallback;

  function strike(index) {
    const { method, owner } = targets[index];
    for (let round = 0; round < 6; round++) {
      allowMischief();
      const receiver = below(6) ? attempt(pick(owner.makers)) ?? owner.object : any();
      hooks.reenter = () => attempt(call(below(2) ? method : pick(owner.methods), receiver));
      const action = attempt(() => call(method, receiver));
      if (below(5)) attempt(action);
      else whileTampered(owner.object, action);
    }
    allowMischief();
    attempt(() => (capture(null), capture(() => {})));
  }

  return { names: targets.map((target) => target.name), strike };
})();

// Each misuse of a web stream, with its class, code and message.
const readable = (source, strategy) => new ReadableStream(source, strategy);
const controlled = (Kind, source, ...strategies) => {
  let controller;
  const stream = new Kind({ ...source, start(given) { controller = given; } }, ...strategies);
  return [stream, controller];
};
const bytes = (source) => controlled(ReadableStream, { type: 'bytes', ...source });
const locked = (stream) => (stream.getReader ? stream.getReader() : stream.getWriter(), stream);
const released = (holder) => (holder.releaseLock(), holder);
const byob = () => bytes()[0].getReader({ mode: 'byob' });
const asked = (view = new Uint8Array(4)) => {
  const [stream, controller] = bytes();
  stream.getReader({ mode: 'byob' }).read(view).catch(() => {});
  return [controller.byobRequest, controller];
};
const closed = ([, controller]) => (controller.close(), controller);
const detached = () => { const view = new Uint8Array(2); view.buffer.transfer(); return view; };

const misuses = [
  () => readable(null),
  () => readable(1),
  () => readable([]),
  () => readable({}, 1),
  () => readable({}, null),
  () => readable({ type: 'other' }),
  () => readable({ cancel: 'x' }),
  () => readable({}, { size: 1 }),
  () => readable({}, { highWaterMark: -1 }),
  () => readable({}, { highWaterMark: 'x' }),
  () => readable({ type: 'bytes' }, { size() {} }),
  () => readable({ type: 'bytes', autoAllocateChunkSize: 0 }),
  () => readable().getReader(1),
  () => readable().getReader({ mode: 'x' }),
  () => readable().getReader({ mode: 'byob' }),
  () => locked(readable()).getReader(),
  () => locked(readable()).cancel(),
  () => locked(readable()).tee(),
  () => locked(readable()).values(),
  () => readable().values(1),
  () => locked(readable()).pipeTo(new WritableStream()),
  () => readable().pipeTo(locked(new WritableStream())),
  () => readable().pipeTo({}),
  () => readable().pipeTo(new WritableStream(), 1),
  () => readable().pipeTo(new WritableStream(), { signal: {} }),
  () => readable().pipeTo(new WritableStream(), { signal: null }),
  () => readable().pipeTo(new WritableStream(), { signal: AbortSignal.abort() }),
  () => { const sink = new WritableStream(); sink.close(); return readable().pipeTo(sink); },
  () => readable().pipeThrough(),
  () => readable().pipeThrough({ readable: readable() }),
  () => locked(readable()).pipeThrough(new TransformStream()),
  () => readable().pipeThrough({ readable: readable(), writable: locked(new WritableStream()) }),
  () => ReadableStream.prototype.locked,
  () => ReadableStream.prototype.cancel.call({}),
  () => ReadableStream.prototype.pipeTo.call({}),
  () => ReadableStream.from(1),
  () => ReadableStream.from({ [Symbol.iterator]: () => 1 }),
  () => ReadableStream.from({ [Symbol.asyncIterator]: () => ({ next: () => 1 }) }).getReader().read(),
  () => ReadableStream.from({ [Symbol.asyncIterator]: () => ({ next() {}, return: () => 1 }) }).cancel(),
  () => new ReadableStreamDefaultReader({}),
  () => new ReadableStreamBYOBReader({}),
  () => new ReadableStreamDefaultController(),
  () => ReadableStreamDefaultReader.prototype.read.call(byob()),
  () => ReadableStreamDefaultReader.prototype.closed,
  () => released(readable().getReader()).read(),
  () => released(readable().getReader()).cancel(),
  () => released(readable().getReader()).closed,
  () => { const reader = readable().getReader(); const read = reader.read(); reader.releaseLock(); return read; },
  () => closed(controlled(ReadableStream)).close(),
  () => closed(controlled(ReadableStream)).enqueue(1),
  () => controlled(ReadableStream, {}, { size: () => -1 })[1].enqueue(1),
  () => closed(bytes()).close(),
  () => closed(bytes()).enqueue(new Uint8Array(1)),
  () => { const pair = bytes(); pair[1].enqueue(new Uint8Array(1)); closed(pair).close(); },
  () => bytes()[1].enqueue('x'),
  () => bytes()[1].enqueue(new Uint8Array()),
  () => bytes()[1].enqueue(new Uint8Array(new SharedArrayBuffer(1))),
  () => byob().read('x'),
  () => byob().read(new Uint8Array()),
  () => byob().read(detached()),
  () => byob().read(new Uint8Array(new SharedArrayBuffer(1))),
  () => byob().read(new Uint8Array(1), 1),
  () => byob().read(new Uint8Array(1), { min: 0 }),
  () => byob().read(new Uint8Array(1), { min: 'x' }),
  () => byob().read(new Uint8Array(1), { min: 1.5 }),
  () => byob().read(new Uint16Array(1), { min: 2 }),
  () => released(byob()).read(new Uint8Array(1)),
  () => asked()[0].respond(0),
  () => asked()[0].respond(5),
  () => { const [request] = asked(); request.respond(1); request.respond(1); },
  () => { const [request] = asked(); request.view.buffer.transfer(); request.respond(1); },
  () => { const [request, controller] = asked(); request.view.buffer.transfer(); controller.enqueue(new Uint8Array(1)); },
  () => { const [request, controller] = asked(); controller.close(); request.respond(1); },
  () => { const [request, controller] = asked(new Uint16Array(2)); request.respond(1); controller.close(); },
  () => { const [stream, controller] = bytes(); controller.enqueue(new Uint8Array(1)); controller.close(); return stream.getReader({ mode: 'byob' }).read(new Uint16Array(1)); },
  () => asked()[0].respondWithNewView(1),
  () => asked()[0].respondWithNewView(detached()),
  () => asked()[0].respondWithNewView(new Uint8Array(3)),
  () => asked()[0].respondWithNewView(new Uint8Array(new ArrayBuffer(4), 1)),
  () => asked()[0].respondWithNewView(new Uint8Array(new ArrayBuffer(4), 0, 0)),
  () => { const [request, controller] = asked(); controller.close(); request.respondWithNewView(new Uint8Array(4)); },
  () => new WritableStream(null),
  () => new WritableStream({ type: 'bytes' }),
  () => new WritableStream({ write: 1 }),
  () => locked(new WritableStream()).getWriter(),
  () => locked(new WritableStream()).abort(),
  () => locked(new WritableStream()).close(),
  () => { const sink = new WritableStream(); sink.close(); return sink.close(); },
  () => { const sink = new WritableStream(); return sink.close().then(() => sink.close()); },
  () => { const writer = new WritableStream().getWriter(); writer.close(); return writer.close(); },
  () => { const writer = new WritableStream().getWriter(); writer.close(); return writer.write(); },
  () => { const writer = new WritableStream().getWriter(); return writer.abort().then(() => writer.close()); },
  () => new WritableStreamDefaultWriter({}),
  () => released(new WritableStream().getWriter()).write(),
  () => released(new WritableStream().getWriter()).close(),
  () => released(new WritableStream().getWriter()).abort(),
  () => released(new WritableStream().getWriter()).desiredSize,
  () => released(new WritableStream().getWriter()).ready,
  () => { const writer = new WritableStream({}, { size: () => writer.releaseLock() }).getWriter(); return writer.write(); },
  () => new TransformStream(null),
  () => new TransformStream({}, 1),
  () => new TransformStream({}, {}, 1),
  () => new TransformStream({ readableType: 'bytes' }),
  () => new TransformStream({ writableType: 'bytes' }),
  () => new TransformStream({ flush: 1 }),
  () => { const [, controller] = controlled(TransformStream); controller.terminate(); controller.enqueue(); },
  () => { const [stream, controller] = controlled(TransformStream); controller.terminate(); return stream.writable.getWriter().closed; },
  () => new CountQueuingStrategy(),
  () => new ByteLengthQueuingStrategy({}),
  () => new TextDecoderStream('nonsense'),
  () => ReadableStream.from([undefined]).pipeThrough(new TextDecoderStream()).getReader().read(),
  () => new CompressionStream('zip'),
];

(async () => {
  for (const [index, misuse] of misuses.entries()) {
    let how = 'throws';
    try {
      const result = misuse();
      how = 'rejects';
      await result;
      console.log(index, 'is allowed');
    } catch (error) {
      console.log(index, how, error.name, error.code, error.message.split('\n')[0]);
    }
  }
})();

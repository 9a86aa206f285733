// Small chunks from a web stream, through two transforms, into a sink.
let [made, length] = [0, 0];
new ReadableStream({ pull: (controller) => (made < 30_000 ? controller.enqueue(made++) : controller.close()) })
  .pipeThrough(new TransformStream({ transform: (number, controller) => controller.enqueue(`data: ${number}\n\n`) }))
  .pipeThrough(new TextEncoderStream())
  .pipeTo(new WritableStream({ write: (bytes) => void (length += bytes.length) }))
  .then(() => console.log(length));

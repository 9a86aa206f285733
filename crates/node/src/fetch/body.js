'use strict';
// The body of a request or a response. It gets a web stream only when a script asks for one.

const { blobOver, contents, copyOfBytes, decoded, joined, streamOf, textOf } = require('internal/buffer/blob');
const { encode } = require('internal/buffer/text');
const { sources } = require('internal/web_streams/works');

/** @typedef {InstanceType<typeof import('internal/fetch/download').Download>} Download */
/** @typedef {{ body: Body | null, fields: InstanceType<typeof import('internal/fetch/headers').Fields> }} Message */

class Body {
  /** @type {any} */
  #stream;
  #download;
  /** It was read, or passed on, before it had a stream. */
  #isSpent = false;

  /** @param {{ parts?: Uint8Array[], type?: string, stream?: unknown, download?: Download }} content */
  constructor({ parts, type, stream, download }) {
    /** All the bytes, if they are at hand. Only such a body can be sent twice. */
    this.parts = parts;
    this.type = type;
    this.#stream = stream;
    this.#download = download;
  }

  get stream() {
    if (this.#stream) return this.#stream;
    if (!this.#isSpent) return (this.#stream = this.#download?.stream() ?? streamOf(this.parts ?? []));
    this.#stream = streamOf([]);
    this.#stream.getReader().cancel();
    return this.#stream;
  }

  get isUsed() {
    return this.#isSpent || Boolean(sources.find(this.#stream)?.isDisturbed);
  }

  get isUsable() {
    return !this.isUsed && !sources.find(this.#stream)?.lock;
  }

  /** Takes the stream, if there is one, for good. */
  claim() {
    this.#isSpent = true;
    const source = sources.find(this.#stream);
    source?.acquire();
    return source;
  }

  /** @returns {Uint8Array[] | Promise<Uint8Array[]>} */
  read() {
    const source = this.claim();
    return source ? drain(source) : (this.parts ?? this.#download?.all() ?? []);
  }

  /** The same content for a new owner, which leaves this body used. */
  handOver() {
    const { parts } = this;
    if (!parts) return new Body({ stream: this.stream.pipeThrough(new (require('internal/web_streams/transform').TransformStream)()) });
    this.claim();
    return new Body({ parts });
  }

  clone() {
    const { parts } = this;
    if (parts) return new Body({ parts });
    const [kept, stream] = this.stream.tee();
    this.#stream = kept;
    return new Body({ stream });
  }
}

/** @param {InstanceType<typeof import('internal/web_streams/source').Source>} source */
async function drain(source) {
  const parts = [];
  for (let step; !(step = await source.next()).done; ) {
    if (!(step.value instanceof Uint8Array)) throw new TypeError('Received non-Uint8Array chunk');
    parts.push(step.value);
  }
  return parts;
}

/** @param {AsyncIterable<any>} chunks */
async function* bytesFrom(chunks) {
  for await (const chunk of chunks) yield copyOfBytes(chunk) ?? encode(chunk);
}

/** @type {(init: any) => Body} */
function bodyFrom(init) {
  if (Object(init) === init) {
    if (sources.find(init)) {
      const body = new Body({ stream: init });
      if (!body.isUsable) throw new TypeError('Response body object should not be disturbed or locked');
      return body;
    }
    const bytes = copyOfBytes(init);
    const content = bytes ? { parts: [bytes] } : contents.find(init);
    if (content) return new Body(content);
    if (init instanceof require('internal/url/whatwg').URLSearchParams) {
      return new Body({ parts: [encode(init)], type: 'application/x-www-form-urlencoded;charset=UTF-8' });
    }
    const form = require('internal/fetch/form_data').forms.find(init);
    if (form) return new Body(require('internal/fetch/multipart').writeMultipart(form.entries));
    if (init[Symbol.asyncIterator]) {
      return new Body({ stream: require('internal/web_streams/readable').ReadableStream.from(bytesFrom(init)) });
    }
  }
  return new Body({ parts: [encode(init)], type: 'text/plain;charset=UTF-8' });
}

/** @type {(parts: Uint8Array[], fields: Message['fields']) => unknown} */
function formOf(parts, fields) {
  const { formOver } = require('internal/fetch/form_data');
  const type = require('internal/fetch/media_type').parseMediaType(fields.get('content-type'));
  if (type?.essence === 'multipart/form-data') {
    return formOver(require('internal/fetch/multipart').readMultipart(parts, type.parameters.get('boundary')));
  }
  if (type?.essence === 'application/x-www-form-urlencoded') return formOver(require('internal/url/native').parseQuery(textOf(parts)));
  throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
}

/** @type {Record<string, (parts: Uint8Array[], fields: Message['fields']) => unknown>} */
const READINGS = {
  blob: (parts, fields) => blobOver([joined(parts)], require('internal/fetch/media_type').normalMediaType(fields.get('content-type'))),
  arrayBuffer: (parts) => joined(parts).buffer,
  text: textOf,
  json: (parts) => JSON.parse(textOf(parts)),
  formData: formOf,
  bytes: joined,
};

/** @param {Message} message */
function usableBody({ body }) {
  if (body && !body.isUsable) throw new TypeError('Body is unusable: Body has already been read');
  return body;
}

/**
 * Gives a class the members for reading its body.
 * @type {(type: Function, messages: import('internal/web').Slot<any>) => void}
 */
function defineBody({ prototype }, messages) {
  const members = {
    get body() {
      return messages.of(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return messages.of(this).body?.isUsed ?? false;
    },
    textStream() {
      return decoded(usableBody(messages.of(this))?.stream ?? streamOf([]));
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
  for (const [name, convert] of Object.entries(READINGS)) {
    Object.assign(prototype, {
      async [name]() {
        const message = messages.of(this);
        const body = usableBody(message);
        // Bytes that are at hand take Node two microtasks.
        return convert(body ? await await body.read() : [], message.fields);
      },
    });
  }
}

module.exports = { Body, bodyFrom, defineBody };

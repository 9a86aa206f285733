'use strict';
// Node's undocumented `HTTPParser`, on which nock builds its stand-ins for sockets.

const { METHODS, feedTokens, nextToken, openTokens, skipBody } = require('internal/http/native');
const { MAX_HEADER_SIZE } = require('internal/http/wire');

/** Its callbacks are its elements, at the indices that the class names. */
class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kOnExecute = 5;
  static kOnTimeout = 6;

  #tokens = openTokens(false, MAX_HEADER_SIZE, false);
  #upgrades = false;

  /** @type {(type: number, resource: object, maxHeaderSize?: number, leniency?: number) => void} */
  initialize(type, _resource, maxHeaderSize, leniency) {
    this.#tokens = openTokens(type === HTTPParser.RESPONSE, maxHeaderSize || MAX_HEADER_SIZE, Boolean(leniency));
  }

  /**
   * Gives the number of bytes that were HTTP, or an error.
   * @param {Uint8Array} chunk
   */
  execute(chunk) {
    feedTokens(this.#tokens, chunk);
    return this.#report(chunk.length);
  }

  finish() {
    feedTokens(this.#tokens, null);
    const fault = this.#report(0);
    // `execute` has told of any other.
    return Object(fault).code === 'HPE_INVALID_EOF_STATE' ? fault : undefined;
  }

  // Node's own parsers are in a pool and a list of connections. These are in neither.
  remove() {}
  free() {}
  close() {}

  /** @type {(index: number, ...values: unknown[]) => unknown} */
  #tell(index, ...values) {
    return Object(this)[index]?.apply(this, values);
  }

  /** @param {number} length */
  #report(length) {
    for (let token; (token = nextToken(this.#tokens)); ) {
      if (token[0] === 'head') {
        this.#onHead(token);
      } else if (token[0] === 'body') {
        this.#tell(HTTPParser.kOnBody, token[1]);
      } else if (token[0] === 'end') {
        const [, trailers, unread] = token;
        if (trailers.length > 0) this.#tell(HTTPParser.kOnHeaders, trailers, '');
        this.#tell(HTTPParser.kOnMessageComplete);
        if (this.#upgrades) return length - unread;
      } else {
        const [, code, reason, unexamined] = token;
        return Object.assign(new Error('Parse Error'), { bytesParsed: Math.max(0, length - unexamined), code, reason });
      }
    }
    return length;
  }

  /** @param {import('internal/http/native').HeadToken} token */
  #onHead([, headers, minor, upgrades, persists, subject, text]) {
    const none = [undefined, undefined];
    const start = typeof subject === 'string' ? [METHODS.indexOf(subject), text, ...none] : [...none, subject, text];
    this.#tell(HTTPParser.kOnMessageBegin);
    // The answer 1 says that no body follows, and 2 that no more HTTP does.
    const answer = this.#tell(HTTPParser.kOnHeadersComplete, 1, minor, headers, ...start, upgrades, persists);
    if (answer === 1 || answer === 2) skipBody(this.#tokens);
    this.#upgrades = upgrades || answer === 2;
  }
}

module.exports = { HTTPParser, methods: METHODS };

// Implemented by the Rust of this folder.

export const METHODS: string[];
/** The loop's time in milliseconds. */
export function now(): number;

export function checkName(name: unknown, label?: string): void;
export function checkValue(name: unknown, value: unknown): void;
/** Checks and writes headers given as an object, as pairs, or as names and values in turn. */
export function serialize(headers: object): string;
export function fold(raw: string[], joinsDuplicates: unknown): Record<string, any>;
/** All the values of one header, joined. */
export function valueIn(raw: string[], name: string): string | null;

/**
 * The key of an outgoing message's private side. That has the flags `isLast`, `exhausts`,
 * `owesContinue` and `isHeadSent`, its `uniqueHeaders`, and its `carrier`, which is a `Reader`.
 */
export const OUTBOX: unique symbol;
export const outgoingMembers: object;
export const responseMembers: object;
export function initOutgoing(message: object, options: unknown): void;
/** Fixes the head, with these headers or else those that were set. */
export function seal(message: object, startLine: string, headers?: object): void;
/** Sends a response as it is, before the head. Says whether there is room for more. */
export function sendInterim(message: object, head: string, done?: Function): boolean;
/** Sends what has waited for the socket that the message now has. */
export function open(message: object): void;
/** Each emits its event, if that is due. */
export function drain(message: object): void;
export function close(message: object): void;

/** The key under which an incoming message has the reader that still has some of it to deliver. */
export const SOURCE: unique symbol;
/** Lets the rest of a body go by unseen. */
export function discard(message: object): void;

/** The headers, minor version, whether it upgrades and persists, and the method and target or status and reason. */
export type HeadToken = ['head', string[], number, boolean, boolean, string | number, string];
/** An end has the trailers, and a fault a code and a reason. Their number counts the bytes that are left. */
export type Token = HeadToken | ['body', Buffer] | ['end', string[], number] | ['fault', string, string, number];
export function openTokens(isClient: boolean, maxHeadSize: number, isLenient: boolean): object;
/** `null` says that no more bytes will come. */
export function feedTokens(tokens: object, chunk: Uint8Array | null): void;
export function nextToken(tokens: object): Token | undefined;
export function skipBody(tokens: object): void;

/** The method of a client's request, or the settings of a server. */
export type Side = string | { ServerResponse: Function; responseOptions: object; uniqueHeaders?: string[] };

/**
 * Turns bytes into messages. It calls a subclass's `onUpgrade` and `reportFault`; a client's `onHead`;
 * and a server's `announce`, `skipBody`, `intercept`, `afterBody` and `conclude`.
 */
export class Reader {
  constructor(socket: object, owner: object, Message: Function, side: Side, maxHeadSize: number, maxFields: number, isLenient: boolean);
  /** The message whose body is coming in. */
  readonly message: any;
  readonly hasUnread: boolean;
  /** Whether that message's buffer has paused the socket. */
  readonly isFull: boolean;
  isStopped: boolean;
  receive(chunk: Uint8Array | string): void;
  receiveEnd(): void;
  /** Reports all that the bytes so far hold. */
  decode(): void;
  unread(): Buffer;
  setFull(isFull: boolean): void;
  /** An outgoing message calls this once all of it is out. A client has its own. */
  onSent(message: object): void;
  /** Tells views what the socket is busy with. Without arguments, it is nothing. */
  show(method?: string, path?: string, state?: string): void;

  /** A server's responses that are not yet sent. The first has the socket. */
  readonly responses: any[];
  takeResponses(): any[];
  /** Since when a server has waited for the rest of a request, or for the first. */
  readonly waitsSince: number | null;
  liftDeadline(): void;
}

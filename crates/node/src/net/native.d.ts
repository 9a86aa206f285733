// Implemented by the Rust of this folder. A status is 0, or a negative errno.

export type Address = { address: string; family: string; port: number };
/** A string is in Latin-1. */
export type Bytes = Uint8Array | string;
export type Done = (status: number) => void;
/** A connection that a server has accepted, for `adopt`. */
export type Accepted = object;

export interface Handle {
  /** Without a port, `host` is a path. */
  listen(host: string, port: number | undefined, backlog: number, ipv6Only: boolean, reusePort: boolean): number;
  /** Gives up any earlier attempt. Without a port, `host` is a path. */
  connect(done: Done, host: string, port?: number, localHost?: string, localPort?: number): void;
  adopt(connection: Accepted): void;
  setReading(reading: boolean): void;
  /** Gives the number of bytes that must wait, or a negative errno. */
  write(bytes: Bytes): number;
  awaitFlush(done: Done): void;
  unsent(): number;
  shutDown(done: Done): void;
  /** Whether the bytes never leave the process. */
  isPrivate(): boolean;
  resetOnClose(): number;
  setNoDelay(noDelay: boolean): number;
  setTypeOfService(kind: number): number;
  setKeepAlive(enable: boolean, idleSeconds: number): number;
  localAddress(): Address | undefined;
  peerAddress(): Address | undefined;
  /** For views: the name, address or path that it is about to connect to or listen on. */
  showHost(host: string | undefined): void;
  /** For views: the HTTP request under way and how far it has got, or with no arguments none. */
  showRequest(method?: string, path?: string, state?: string): void;
  /** From within the listener, has it called with no value after the checkpoint. Elsewhere, gives false. */
  encore(): boolean;
  ref(): void;
  unref(): void;
  /** Calls back in the close phase. A connect or flush under way never does. */
  close(done?: () => void): void;
}

/** Comes before listening on `host`. Throws where sockets are not allowed, as `open` and `lookup` do. */
export function claim(host: string): void;
/** What to add to the message when a host is unknown or out of reach, which may be nothing. */
export function whyUnreachable(): string;
/**
 * `listener` is called on `owner` with a status, and then a
 * server's connection, or a connection's Buffer, or null at its end.
 */
export function open(
  kind: 'TCPSocketWrap' | 'TCPServerWrap' | 'PipeWrap',
  owner: object,
  listener: (status: number, value: any) => void,
  /** Whether it is for a connection that is already there, which needs no grant of the network. */
  isAdopting?: boolean,
): Handle;
/** Asks the system's resolver. */
export function lookup(host: string, done: (status: number, addresses: string[]) => void): void;
/** 4, 6, or 0 for anything else. */
export function ipVersion(text: unknown): number;
/** The usual spelling of an address, and its 128 bits, which for IPv4 are those of its IPv6 form. */
export function readIp(text: string): { text: string; number: bigint } | undefined;

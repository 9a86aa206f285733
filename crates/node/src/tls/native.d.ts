// Implemented by the Rust of this folder. A certificate is a Buffer of DER.

export type Credentials = object;
export type Session = object;
export type Fault = { code: string; message: string };
export type Settings = {
  credentials?: Credentials;
  allows12: boolean;
  allows13: boolean;
  /** For ALPN, the most wanted first. */
  protocols: (string | Uint8Array)[];
  /** Whether a server asks for the client's certificate, and whether it fails without one. */
  requestCert?: boolean;
  requireCert?: boolean;
};
/** The name is empty if the client sent none. */
export type Hello = { servername: string; protocols: Buffer[] };
export type News = {
  /** For the peer. */
  outgoing?: Buffer;
  plain?: Buffer;
  /** What a server has been asked, until it answers with `accept`. */
  hello?: Hello;
  /** Whether the handshake is over. The peer's certificate is then still to be verified. */
  isAgreed: boolean;
  ended: boolean;
  fault?: Fault;
};
/** `suite` is rustls's name for it. `protocol` is that of ALPN, or empty. */
export type Agreement = { chain: Buffer[]; suite: string; protocol: string };
export type Fields = {
  /** Each part's object identifier, and its text. */
  subject: [string, string][];
  issuer: [string, string][];
  /** Each name's kind, and its text. */
  alternatives: [string, string][];
  isAuthority: boolean;
  /** In seconds since the Unix epoch. */
  from: number;
  to: number;
  serial: string;
};

/** Leaves out what is no certificate. */
export function readCertificates(pem: unknown): Buffer[];
/** Empty without the network. */
export function systemRoots(): Buffer[];
/** `NODE_EXTRA_CA_CERTS` as the process started with it, or empty. */
export function extraRootsFile(): string;
/** With no certificate, it only checks the key. */
export function credentials(keyPem: unknown, chain: Buffer[]): Credentials | undefined;
export function describe(certificate: Buffer): Fields | undefined;
/** The place of the first candidate that has the name of its issuer. */
export function findIssuer(certificate: Buffer, candidates: Buffer[]): number | undefined;
/** Says why a chain is not to be trusted, whoever it names. */
export function verify(chain: Buffer[], trusted: Buffer[], isClient: boolean): Fault | undefined;

/** The first `receive`, of nothing, gives the hello to send. */
export function connect(settings: Settings, servername: string): Session;
export function listen(): Session;
export function accept(session: Session, settings: Settings): News;
export function receive(session: Session, chunk: Uint8Array | string): News;
/** The records for some data, or without any for the end. */
export function seal(session: Session, plain?: Uint8Array): Buffer;
export function agreement(session: Session): Agreement;
/** Frees its buffers without waiting for the collector. */
export function discard(session: Session): void;

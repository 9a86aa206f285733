// Implemented by the Rust of this folder.

export {
  BroadcastChannel, MessageChannel, MessagePort, isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable,
  receiveMessageOnPort,
} from 'node:worker_threads';
export const MessageEvent: typeof globalThis.MessageEvent;
export const structuredClone: typeof globalThis.structuredClone;

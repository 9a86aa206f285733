// One unused import must not stop a program. ava and tap import `findSourceMap`.
import { findSourceMap, runMain, SourceMap } from 'node:module';
import { WebSocket } from 'node:http';
import { report } from 'node:process';
import { zstdCompress } from 'node:zlib';

console.log([runMain, SourceMap, WebSocket, report, zstdCompress].length, findSourceMap(import.meta.url));

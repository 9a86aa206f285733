import { spawn } from 'node:child_process';
import cluster, { isPrimary } from 'node:cluster';
import { Socket } from 'node:dgram';
import { constants } from 'node:http2';
import * as inspector from 'node:inspector';
import { builtinModules, createRequire } from 'node:module';
import { isSea } from 'node:sea';
import v8, { DefaultSerializer, serialize } from 'node:v8';
import { isMainThread, parentPort, threadId, Worker, workerData } from 'node:worker_threads';
import { inherits, promisify } from 'node:util';

class Pool extends Worker {}
class Packer extends DefaultSerializer {}
function Old() {}
inherits(Old, Socket);
console.log(Pool.prototype instanceof Worker, Packer.name, {} instanceof Socket, typeof promisify(spawn), serialize.name);
console.log(isMainThread, parentPort, threadId, workerData, isPrimary, cluster.isWorker, cluster.on('exit', () => {}) === cluster);
console.log(constants.HTTP2_HEADER_STATUS, constants.NGHTTP2_CANCEL, inspector.url(), isSea(), !v8.startupSnapshot.isBuildingSnapshot());

const require = createRequire(import.meta.url);
console.log(require('v8') === v8, process.getBuiltinModule('v8') === v8, builtinModules.includes('dgram'));
process.noDeprecation = true;
process.removeAllListeners('warning');
console.log(builtinModules.filter((id) => !/^_|ffi/.test(id) && !require(id)));

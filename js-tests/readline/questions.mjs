// Questions take lines ahead of the 'line' event, can be aborted, and are refused after close.
import readline from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';

const input = new PassThrough();
const reader = createInterface({ input, output: process.stdout });
reader.on('line', (line) => console.log('line', line)).on('close', () => console.log('close'));
const name = reader.question('name? ');
input.write('Ada\r');
input.write('\nspare\n');
console.log('answer', await name);

const controller = new AbortController();
const age = reader.question('age? ', { signal: controller.signal });
controller.abort();
await age.catch((error) => console.log(error.name, JSON.stringify(reader.getPrompt())));
input.end('last');
await new Promise(setImmediate);
await reader.question('more? ').catch((error) => console.log(error.code));

const lines = [];
for await (const line of readline.createInterface(new PassThrough().end('x\n'.repeat(5000)))) lines.push(line);
console.log(lines.length);

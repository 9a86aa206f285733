// A worker's streams lead to its parent's, unless the parent takes them.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';

await once(new Worker('console.log("é", process.stdout.isTTY); process.stdout.write("b\\n")', { eval: true }), 'exit');
await once(new Worker('require("fs").writeSync(1, "straight out\\n")', { eval: true }), 'exit');
await once(new Worker('process.stdin.on("end", () => console.log("no input")).resume()', { eval: true }), 'exit');

const code = 'console.error("aside"); process.stdin.pipe(process.stdout)';
const echo = new Worker(code, { eval: true, stdin: true, stdout: true, stderr: true });
echo.stdin.write('one ');
setTimeout(() => echo.stdin.end(Buffer.from('two')), 20);
console.log(await Promise.all([text(echo.stdout), text(echo.stderr)]));

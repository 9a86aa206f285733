// Answers one request of scripts/test262 on Node, as main.rs does on the engine.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';

const [line] = await once(createInterface(process.stdin), 'line');
process.stdin.destroy();
const request = JSON.parse(line);
const answer = { __proto__: null, parsed: false, error: null, printed: '' };
// A test may replace any global.
const { gc, String, structuredClone } = globalThis;
const { stringify } = JSON;

/** @param {typeof globalThis} global @param {(source: string) => unknown} evalScript */
function defineHostGlobals(global, evalScript) {
  global.print = (text) => void (answer.printed += text);
  global.$262 = {
    global,
    evalScript,
    gc,
    IsHTMLDDA: evalScript('%GetUndetectable()'),
    detachArrayBuffer(buffer) {
      if (!buffer.detached) structuredClone(buffer, { transfer: [buffer] });
    },
    createRealm() {
      const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY);
      return defineHostGlobals(realm, (source) => vm.runInContext(source, realm));
    },
  };
  return global.$262;
}

registerHooks({
  load: (url, context, next) => next(url, url.endsWith('.js') ? { ...context, format: 'module' } : context),
});
process.on('unhandledRejection', () => {});
process.on('exit', () => writeSync(1, `${stringify(answer)}\n`));
try {
  defineHostGlobals(globalThis, vm.runInThisContext);
  vm.runInThisContext(request.harness);
  const options = { filename: request.path, importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  const code = request.module ? new vm.SourceTextModule(request.source) : new vm.Script(request.source, options);
  answer.parsed = true;
  answer.error = 'never ends';
  if (request.module) await import(pathToFileURL(request.path));
  else code.runInThisContext();
  answer.error = null;
} catch (error) {
  answer.error = String(error);
}

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'watching-'));
const at = (...names) => path.join(root, ...names);

/** Prints what a watch hears of `change`. A last file shows that all news is in. */
function hear(title, options, change) {
  return new Promise((resolve) => {
    const heard = [];
    const watcher = fs.watch(root, options, (type, name) => {
      if (`${name}` !== `~${title}`) return heard.push(`${type} ${name}`);
      watcher.close();
    });
    watcher.on('close', () => resolve(console.log(`${title}:`, heard)));
    change();
    fs.mkdirSync(at(`~${title}`));
  });
}

await hear('create', {}, () => fs.writeFileSync(at('a'), 'text'));
await hear('append', {}, () => [1, 2].forEach(() => fs.appendFileSync(at('a'), 'more')));
await hear('chmod', 'buffer', () => fs.chmodSync(at('a'), 0o600));
await hear('rename', {}, () => fs.renameSync(at('a'), at('b')));
await hear('inner', {}, () => fs.writeFileSync(at('~create', 'unheard'), ''));
await hear('ignore', { ignore: ['*.log', /^skip/] }, () => ['x.log', 'skipped', 'kept'].forEach((name) => fs.mkdirSync(at(name))));
await hear('remove', {}, () => fs.unlinkSync(at('b')));

// Two watches of one file are independent, and ticks run between events.
fs.writeFileSync(at('shared'), '');
await new Promise((resolve) => {
  fs.watch(at('shared'), () => console.log('closed, so unheard')).close();
  const watcher = fs.watch(at('shared'), (type, name) => {
    console.log(type, name);
    watcher.close();
    resolve();
  });
  fs.appendFile(at('shared'), 'x', () => {});
});

await new Promise((resolve) => {
  const watcher = fs.watch(root, { recursive: true }, (type, name) => {
    console.log('recursive', type, name);
    if (name === 'kept/new') fs.writeFileSync(at(name, 'deep'), 'text');
    else resolve(watcher.close());
  });
  fs.mkdirSync(at('kept', 'new'));
});

const controller = new AbortController();
setImmediate(() => fs.mkdirSync(at('iterated')));
try {
  for await (const event of fs.promises.watch(root, { signal: controller.signal })) {
    console.log(event);
    controller.abort();
  }
} catch (error) {
  console.log(error.name);
}

await new Promise((resolve) => {
  const steps = [() => fs.renameSync(at('ready'), at('polled')), () => fs.unlinkSync(at('polled')), () => resolve(fs.unwatchFile(at('polled')))];
  fs.writeFileSync(at('ready'), 'four');
  fs.watchFile(at('polled'), { interval: 5 }, (now, before) => {
    console.log('polled', before.size, now.size, now.isFile());
    steps.shift()();
  });
});

try {
  fs.watch(at('missing'));
} catch (error) {
  console.log(error.code, error.syscall, error.filename === at('missing'));
}
fs.watch(os.tmpdir(), { persistent: false });
fs.rmSync(root, { recursive: true });

// Steps through the page of `jsrun trace --format html` and checks it against the json trace. Needs
// `cargo build`, `npm ci --prefix .ci`, and chromium on PATH or named by CHROMIUM. With
// PAGE_BROWSER=firefox it takes firefox-esr or FIREFOX, which Playwright 1.66 can no longer drive.
/* global document, getComputedStyle */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';

const jsrun = fileURLToPath(new URL('../target/debug/jsrun', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'jsrun-page-'));
const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((path) => join(path, name))
    .find(existsSync);
const browser = await {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath('chromium'),
      args: ['--disable-gpu', '--disable-quic', '--disable-component-update', '--disable-sync'],
    }),
  firefox: () =>
    firefox.launch({
      executablePath: process.env.FIREFOX ?? onPath('firefox-esr'),
      channel: 'moz-firefox',
    }),
}[process.env.PAGE_BROWSER ?? 'chromium']();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Traces `source` in both formats and opens the page, which must not fail or ask for anything. */
async function open(t, source, options = [], viewport = { width: 1280, height: 720 }) {
  writeFileSync(join(folder, 'script.js'), source);
  for (const output of ['trace.html', 'trace.json']) {
    const args = ['trace', '--virtual', '--calls', ...options, '-o', output, 'script.js'];
    assert.ifError(spawnSync(jsrun, args, { cwd: folder, stdio: 'ignore' }).error);
  }
  const events = readFileSync(join(folder, 'trace.json'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  const page = await browser.newPage({ viewport, reducedMotion: 'reduce' });
  await page.route(/^(?!file:)/, (route) => route.abort());
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(join(folder, 'trace.html')).href);
  return { page, events };
}

function readPage() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const ids = (within) => all('li[data-id]', within).map((item) => item.dataset.id);
  const byId = (id) => document.getElementById(id);
  return {
    index: Number(byId('story').dataset.event),
    reason: byId('reason').textContent,
    line: Number(all('#source .current')[0]?.dataset.line),
    heap: all('#heap g').map((node) => Number(node.dataset.duration)),
    state: {
      ...Object.fromEntries(
        ['running', 'tick', 'microtask', 'immediate', 'io', 'await'].map((id) => [id, ids(byId(id))]),
      ),
      lists: Object.fromEntries(
        all('#lists .queue').map((row) => [row.dataset.duration, ids(row)]),
      ),
      calls: all('#calls li').map((item) => item.title),
      phase: all('[data-phase].lit')[0].dataset.phase,
      printed: byId('console').textContent,
    },
  };
}

/** What the loop holds after these events, worked out in the plainest way. */
function replay(events, fatal) {
  const state = {
    calls: [],
    await: [],
    running: [],
    tick: [],
    microtask: [],
    immediate: [],
    io: [],
    lists: {},
    phase: 'start',
    printed: '',
  };
  const keys = {};
  for (const [index, { event, id, kind, duration, ...rest }] of events.entries()) {
    if (['run', 'cancel', 'arm'].includes(event)) {
      for (const queue of [
        state.tick,
        state.microtask,
        state.immediate,
        state.io,
        ...Object.values(state.lists),
      ]) {
        if (queue.includes(id)) queue.splice(queue.indexOf(id), 1);
      }
    }
    if (event === 'queue' && kind !== 'timer') (state[kind] ?? state.io).push(id);
    if (event === 'run') state.running = [id];
    if (event === 'done') [state.running, state.calls] = [[], []];
    if (event === 'call') state.calls.unshift(rest.name + (rest.arguments ? `(${rest.arguments})` : ''));
    if (event === 'return') state.calls.shift();
    if (event === 'suspend') state.await.push(id);
    if (event === 'queue') state.await = state.await.filter((waiting) => waiting !== rest.resumes);
    if (event === 'arm') state.lists[duration].push(id);
    if (event === 'list-create') state.lists[duration] = [];
    if (event === 'list-drop') delete state.lists[duration];
    if (event === 'list-create' || event === 'list-rekey')
      keys[duration] = rest.expiry * 1e6 + rest.order;
    if (event === 'phase') state.phase = rest.phase;
    if (event === 'drained') state.phase = 'exit';
    if (event === 'output') state.printed += rest.text;
    if (index === fatal) state.printed += `Uncaught ${rest.message}\n`;
  }
  return { state, keys };
}

/** Checks the step that the page shows, and gives the index of its event. */
async function check(page, events) {
  const { index, reason, line, heap, state } = await page.evaluate(readPage);
  const fatal = events.findLastIndex((it) => it.event === 'throw' && events.at(-1).reason === 'error');
  const [event, expected] = [events[index], replay(events.slice(0, index + 1), fatal)];
  const where = `at ${JSON.stringify(event)}`;
  assert.deepEqual(state, expected.state, where);
  assert.deepEqual(heap.map(String).sort(), Object.keys(state.lists).sort(), where);
  heap.forEach((list, n) =>
    assert(n === 0 || expected.keys[heap[(n - 1) >> 1]] < expected.keys[list], where),
  );
  assert.match(reason, /^[A-Z].*\.$/, where);
  assert.doesNotMatch(reason, /undefined|NaN/, where);
  if (event.event === 'run' && event.start) assert.equal(line, event.start.line, where);
  if (event.event === 'output' && event.line) assert.equal(line, event.line, where);
  return index;
}

function readStep() {
  const text = (id) => document.getElementById(id).textContent;
  const names = (list) => [...document.querySelectorAll(`${list} b`)].map((it) => it.textContent);
  return {
    headline: text('headline'),
    reason: text('reason'),
    line: Number(document.querySelector('#source .current')?.dataset.line),
    stack: names('#stack').reverse(),
    awaits: names('#await'),
    printed: text('console'),
    isLast: /^(\d+) \/ \1$/.test(text('position')),
  };
}

/** Every step that the → key stops at. `at` finds the first with a headline. */
async function walk(page) {
  await page.keyboard.press('Home');
  const steps = [await page.evaluate(readStep)];
  while (!steps.at(-1).isLast) {
    await page.keyboard.press('ArrowRight');
    steps.push(await page.evaluate(readStep));
  }
  const at = (pattern) =>
    steps.find(({ headline }) => pattern.test(headline)) ?? assert.fail(`no step is ${pattern}`);
  return { steps, at };
}

test('a trace that the first release wrote opens in the page', async (t) => {
  const { page } = await open(t, '');
  const old = readFileSync(new URL('../crates/cli/tests/released/trace.jsonl', import.meta.url), 'utf8');
  const [file, events] = [join(folder, 'trace.html'), old.trim().split('\n').map(JSON.parse)];
  const data = old.replaceAll('<', '\\u003c');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<=x-ndjson">\n)[^<]*/, () => data));
  await page.reload();
  for (let steps = 0; (await check(page, events)) < events.length - 1; steps++) {
    assert(steps < events.length);
    await page.keyboard.press('ArrowRight');
  }
});

const EVERYTHING = `
for (const delay of [70, 20, 90, 20, 40, 10]) setTimeout(console.log, delay, delay);
const doomed = setTimeout(() => {}, 55);
const refreshed = setTimeout(function again() {}, 40);
let rounds = 0;
const interval = setInterval(function round() {
  process.nextTick(function afterRound() { refreshed.refresh(); });
  if (++rounds === 3) clearInterval(interval);
}, 20);
clearImmediate(setImmediate(() => {}));
setImmediate(function busy() {
  clearTimeout(doomed);
  for (const until = Date.now() + 30; Date.now() < until; );
});
require('fs').stat('.', function onStat() { queueMicrotask(() => console.log('stat')); });
(async function main() {
  await null;
  process.nextTick(() => console.error('tick'));
  return Promise.resolve();
})().then(function finished() {});
`;

for (const [name, source, options] of [
  ['node', EVERYTHING, []],
  ['node10', EVERYTHING, ['--model', 'node10']],
]) {
  test(`every step matches the json trace, forward and back, under ${name}`, async (t) => {
    const { page, events } = await open(t, source, options);
    const visited = [await check(page, events)];
    while (visited.at(-1) < events.length - 1) {
      await page.keyboard.press('ArrowRight');
      visited.push(await check(page, events));
      assert(visited.at(-1) > visited.at(-2));
    }
    const runs = (list) => list.filter(({ event }) => event === 'run');
    assert.deepEqual(runs(visited.map((index) => events[index])), runs(events));
    for (const index of visited.slice(0, -1).reverse()) {
      await page.keyboard.press('ArrowLeft');
      assert.equal(await check(page, events), index);
    }
  });
}

test('the heap has the shape that the REPL draws', async (t) => {
  const source = `const timers = [70, 20, 90, 40, 10, 30, 60].map((n) => setTimeout(() => {}, n));
clearTimeout(timers[1]); clearTimeout(timers[4]); console.log('now')`;
  const { page, events } = await open(t, source);
  while (events[await check(page, events)].event !== 'output')
    await page.keyboard.press('ArrowRight');
  const { heap } = await page.evaluate(readPage);
  const preorder = (n) =>
    n < heap.length ? [heap[n], ...preorder(2 * n + 1), ...preorder(2 * n + 2)] : [];
  const { stdout } = spawnSync(jsrun, ['-i', '--virtual'], { input: `${source}\n.timers` });
  assert.deepEqual(preorder(0), `${stdout}`.match(/\d+(?= ms list)/g).map(Number));
});

test('the mouse steps, scrubs and plays', async (t) => {
  const { page, events } = await open(t, EVERYTHING);
  const shown = async () => events[await check(page, events)];
  await page.click('#next-callback');
  assert.equal((await shown()).api, 'await');
  await page.click('#lists li[data-id="#6"]');
  assert.equal((await shown()).id, '#6');
  assert.match(
    await page.textContent('#reason'),
    /10 ms list.*due at 10 ms, but immediate #11: busy \(script.js:11\) .* 20 ms late/,
  );
  const axis = await page.locator('#axis').boundingBox();
  await page.mouse.click(axis.x + axis.width - 3, axis.y + 10);
  assert.equal((await shown()).time, events.at(-1).time);
  await page.locator('#scrubber').fill('1');
  assert.equal((await shown()).event, 'arm');
  await page.selectOption('#speed', 'Race');
  await page.click('#play');
  await page.getByText('Exit with code 0').waitFor();
  assert.equal(await page.textContent('#play'), 'Play');
});

test('markup in source, names and output stays text', async (t) => {
  const markup = '</script><!--<script><img src=x onerror=alert(1)>{{events}}/* scripts */';
  const source = `const text = '${markup}';\nsetTimeout({ [text]() { console.log(text); } }[text]);`;
  const { page } = await open(t, source);
  await page.keyboard.press('ArrowRight');
  assert.match(await page.textContent('#lists li b'), /^<\/script><!--<script><img/);
  await page.keyboard.press('End');
  assert.equal(await page.textContent('#console'), `${markup}\n`);
  assert.equal(await page.textContent('#source [data-line="1"]'), source.split('\n')[0]);
  assert.equal(await page.locator('img').count(), 0);
});

test('a long trace says what it left out, and draws only a little of the rest', async (t) => {
  const { page, events } = await open(
    t,
    'for (let n = 0; n < 45000; n++) setTimeout(console.log, n % 999 + 1, n)',
  );
  const left = (events.length - 200_001).toLocaleString('en');
  assert.match(
    await page.textContent('#omitted'),
    new RegExp(`first 200,000 events .* last ${left} events`),
  );
  for (const step of ['60000', '30000']) {
    await page.locator('#scrubber').fill(step);
    assert((await page.locator('*').count()) < 2000);
  }
});

test('a phone needs no sideways scrolling, and the theme can be changed', async (t) => {
  const { page } = await open(t, EVERYTHING, [], { width: 360, height: 700 });
  await page.click('#next-callback');
  assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
  const background = () =>
    page.evaluate(() => document.defaultView.getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.click('#theme');
  assert.notEqual(await background(), light);
});

test('calls are pushed and popped, and a timer starts on an empty stack', async (t) => {
  const { page } = await open(
    t,
    `const shout = (word) => word.toUpperCase();
    const say = (word) => console.log(shout(word));
    say('Hi');
    setTimeout(say, 5000, 'there');`,
  );
  const { steps } = await walk(page);
  const stacks = steps.map(({ stack }) => stack.join(' > ').replace('the entry script', 'main'));
  assert.deepEqual(stacks.filter((stack, n) => stack !== stacks[n - 1]), [
    'main',
    "main > say('Hi')",
    "main > say('Hi') > shout('Hi')",
    "main > say('Hi')",
    "main > say('Hi') > console.log",
    'main',
    'main > setTimeout',
    '',
    "say('there')",
    "say('there') > shout('there')",
    "say('there')",
    "say('there') > console.log",
    '',
  ]);
  await page.keyboard.press('c');
  assert.doesNotMatch((await walk(page)).steps.map((it) => it.headline).join('\n'), /^(Call|Pop|End)/m);
});

test('a function waits at its await, off the stack, until its microtask is queued', async (t) => {
  const { page } = await open(
    t,
    `async function load() {
      await new Promise((_, reject) => setTimeout(reject, 5));
    }
    load().catch(function failed() {});
    console.log('on');`,
  );
  const { at } = await walk(page);
  assert.equal(at(/^Suspend load/).line, 2);
  assert.match(at(/^Pop load/).reason, /gets a promise/);
  assert.deepEqual([at(/^Print/).awaits, at(/^Print/).stack.includes('load')], [['load'], false]);
  assert.deepEqual(at(/^Queue microtask m1/).awaits, []);
  assert.equal(at(/^Queue microtask m2: failed/).line, 4);
});

test('the reasons are steps', async (t) => {
  const { page } = await open(
    t,
    `setImmediate(() => {});
    setTimeout(() => {
      setTimeout(() => {}, 2);
      for (const end = Date.now() + 9; Date.now() < end; );
    }, 0);
    setTimeout(() => {}, 99);`,
  );
  const { steps, at } = await walk(page);
  assert.deepEqual([at(/delay/).line, at(/race/).line, at(/overdue/).line], [2, 2, 3]);
  assert.match(at(/delay/).reason, /0 became 1 ms/);
  assert.match(at(/race/).reason, /jsrun explore/);
  assert.match(at(/overdue/).reason, /next pass/);
  const moves = steps.filter(({ headline }) => headline === 'The clock moves');
  assert.match(moves.map(({ reason }) => reason).join(), /to start its loop.*kept reading.*jumps/);
});

test('a package is folded into the line that called it, until asked for', async (t) => {
  mkdirSync(join(folder, 'node_modules/@our/later'), { recursive: true });
  const code = 'module.exports = async (job) => {\nawait null;\nawait null;\njob();\n};';
  writeFileSync(join(folder, 'node_modules/@our/later/index.js'), code);
  const { page } = await open(t, `\n\n\n\nrequire('@our/later')(function job() {});`);
  const folded = await walk(page);
  assert.deepEqual(folded.at(/^Call job/).stack, ['in @our/later', 'job']);
  assert(folded.steps.every(({ headline }) => !headline.includes('microtask')));
  await page.click('#show-packages');
  assert.equal((await walk(page)).at(/^Run microtask m2/).line, 3);
});

const STALL = `setTimeout(function hog() { for (const end = Date.now() + 400; Date.now() < end; ); }, 10);
setTimeout(function first() {}, 20);
setTimeout(function second() { console.log('Needle'); }, 30);`;

test('a timer that a timer holds up has its bar, and is easy to find', async (t) => {
  const { page } = await open(t, STALL);
  const redWidth = await page.evaluate(() => {
    const canvas = document.getElementById('marks');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const columns = new Set();
    for (let n = 0; n < data.length; n += 4)
      if (data[n] > 190 && data[n + 1] < 50 && data[n + 3] > 200) columns.add((n / 4) % canvas.width);
    return columns.size / canvas.width;
  });
  assert(redWidth > 0.6, `${redWidth}`);
  for (const name of ['first', 'second', 'first']) {
    await page.click('#next-late');
    const { headline, reason } = await page.evaluate(readStep);
    assert.match(`${headline} ${reason}`, new RegExp(`: ${name} .*timer #1: hog \\(script.js:1\\)`));
  }
});

test('a search goes round names, output, ids and lines', async (t) => {
  const { page } = await open(t, STALL);
  for (const [query, key, headline, notice] of [
    ['needle', 'Enter', 'Print Needle\n', '1 of 1'],
    ['first', 'Enter', 'Set timer #2: first', '1 of 3'],
    ['first', 'Shift+Enter', 'Run timer #2: first', '3 of 3'],
    ['#3', 'Enter', 'Run timer #3: second', '2 of 3'],
    ['script.js:2', 'Enter', 'Set timer #2: first', '1 of 3'],
    ['let it', 'Enter', 'Set timer #2: first', 'No match'],
  ]) {
    await page.keyboard.press('/');
    await page.keyboard.type(query);
    await page.keyboard.press(key);
    await page.keyboard.press('Escape');
    const shown = [await page.textContent('#headline'), await page.textContent('#notice')];
    assert.deepEqual(shown, [headline, notice], query);
  }
});

test('listeners get the credit, and each step has its line and its grammar', async (t) => {
  const { page } = await open(
    t,
    `process.on('uncaughtException', () => console.log('handled'));
    process.on('exit', () => console.log('bye'));
    require('fs').stat('.', () => console.log());
    setTimeout(() => { throw new Error('no'); }, 2);
    const timer = setTimeout(() => {}, 50);
    timer.unref();
    timer.refresh();
    setTimeout(() =>
      process.exit(), 5);`,
  );
  const { steps, at } = await walk(page);
  assert.equal(steps.at(-1).printed, '\nhandled\nbye\n');
  assert.equal(at(/^Print handled/).stack[0], 'the uncaughtException listeners');
  assert.match(at(/^Print bye/).reason, /from the exit listeners to stdout/);
  assert.match(at(/^Print a blank line/).reason, /from stat #1 to/);
  assert.deepEqual([/^Throw/, /^Unref/, /^Restart/, /process.exit$/].map((it) => at(it).line), [4, 6, 7, 9]);
});

test('a top-level await has its line, also when it is rejected', async (t) => {
  const { page } = await open(
    t,
    `export const first = 1;
    await null;
    await new Promise((_, reject) => setTimeout(reject, 5, 'no'));`,
  );
  const { steps, at } = await walk(page);
  assert.deepEqual([at(/^Suspend/).line, at(/^Run microtask m2/).line, at(/^Run microtask m3/).line], [2, 2, 3]);
  assert.deepEqual(steps.filter(({ headline, line }) => line === 1 && !headline.startsWith('Call')), []);
});

test('a syntax error has its line, and a long file says what is not drawn', async (t) => {
  const { page } = await open(t, `${'1;\n'.repeat(700)}let let;${'\n1;'.repeat(700)}`);
  const { at } = await walk(page);
  assert.equal(at(/^Throw SyntaxError/).line, 701);
  assert.match(at(/^Throw/).printed, /^Uncaught SyntaxError/);
  const notes = await page.locator('#source .note').allTextContents();
  assert.match(notes.join(), /600 earlier lines.*401 more lines/);
});

test('callbacks can be reached and followed, by mouse and keyboard', async (t) => {
  const { page } = await open(
    t,
    `setTimeout(function never() {}, 99).unref();
    for (let n = 0; n < 12; n++) setImmediate(function waiting() {}, n);
    console.log('set');`,
  );
  const headline = () => page.textContent('#headline');
  await page.fill('#search', 'script.js:3');
  await page.keyboard.press('Enter');
  await page.click('#lists li');
  assert.deepEqual([await headline(), await page.textContent('#notice')], ['Print set\n', 'timer #1: never does not run after this']);
  await page.focus('#immediate li');
  for (let n = 0; n < 11; n++) await page.keyboard.press('ArrowRight');
  assert(await page.evaluate(() => document.getElementById('immediate').scrollLeft > 0));
  await page.keyboard.press('Enter');
  assert.equal(await headline(), 'Run immediate #13: waiting(11)');
  await page.fill('#search', 'script.js:3');
  await page.keyboard.press('Enter');
  await page.click('#running li');
  assert.equal(await headline(), 'Run the entry script');
});

/** The elements that hide part of themselves, or lie over the next. */
function misfits() {
  const boxes = [...document.querySelectorAll('header > *, #story, main section, #axis, nav')];
  const overlaps = (one, other) => {
    const [a, b] = [one, other].map((it) => it.getBoundingClientRect());
    return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  };
  const floats = (it) => getComputedStyle(it).position === 'sticky';
  const still = boxes.filter((it) => !floats(it));
  const cut = [...document.querySelectorAll('#story, #reason, #queues-panel > *')];
  const { scrollWidth, clientWidth } = document.documentElement;
  return [
    ...still.filter((one, n) => still.slice(n + 1).some((other) => overlaps(one, other))),
    ...cut.filter((it) => it.scrollHeight > it.clientHeight + 1),
    ...(scrollWidth > clientWidth ? [document.documentElement] : []),
  ].map((it) => it.id || it.className || it.tagName);
}

test('capital keys choose large type and dark, which last and fit any screen', async (t) => {
  const { page } = await open(t, EVERYTHING);
  const look = () => page.evaluate(() => ['color', 'fontSize'].map((it) => getComputedStyle(document.body)[it]));
  const plain = await look();
  await page.keyboard.press('Shift+T');
  await page.keyboard.press('Shift+L');
  const chosen = await look();
  assert(chosen.every((value, n) => value !== plain[n]));
  await page.reload();
  assert.deepEqual(await look(), chosen);
  await page.keyboard.press('n');
  for (const [width, height] of [[1280, 600], [1024, 768], [870, 600], [320, 568]]) {
    await page.setViewportSize({ width, height });
    assert.deepEqual(await page.evaluate(misfits), [], `${width}×${height}`);
  }
});

const TASKS = `
requestIdleCallback(function idle() {});
requestAnimationFrame(function draw() { queueMicrotask(function afterDraw() {}); });
cancelAnimationFrame(requestAnimationFrame(function dropped() {}));
setTimeout(function far() {}, 40);
setTimeout(function near() {}, 10);
setTimeout(function zero() { Promise.reject(new Error('lost')); });
const controller = new TaskController({ priority: 'background' });
scheduler.postTask(function raised() {}, { signal: controller.signal });
scheduler.postTask(async function chore() { await scheduler.yield(); }, { priority: 'background' });
controller.setPriority('user-blocking');
const { port1, port2 } = new MessageChannel();
port1.onmessage = function first() { queueMicrotask(function between() {}); };
port1.addEventListener('message', function second() { console.log('second'); });
port2.postMessage(0);
`;

function readBrowser() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const names = (id) => all(`#${id} li b`).map((it) => it.textContent);
  return {
    ...Object.fromEntries(['running', 'task', 'frame', 'timer'].map((id) => [id, names(id)])),
    line: Number(all('#source .current')[0]?.dataset.line),
    stages: all('#phases .lit').map((it) => it.textContent),
    headline: document.getElementById('headline').textContent,
    reason: document.getElementById('reason').textContent,
    words: document.getElementById('story').textContent + all('main section:not(#source-panel)').map((it) => it.textContent),
    isLast: /^(\d+) \/ \1$/.test(document.getElementById('position').textContent),
  };
}

test('the browser model has tasks, rendering and timers by deadline', async (t) => {
  const { page } = await open(t, TASKS, ['--model', 'browser']);
  const steps = [await page.evaluate(readBrowser)];
  while (!steps.at(-1).isLast) {
    await page.keyboard.press('ArrowRight');
    steps.push(await page.evaluate(readBrowser));
  }
  for (const [n, { headline, reason, words, stages, running }] of steps.entries()) {
    assert.doesNotMatch(words, /phase|poll|\bticks?\b|immediate|\bheap|\blists?\b|undefined|NaN/i, headline);
    assert.match(reason, /^[A-Z].*\.$/, headline);
    assert.equal(stages.length, 1, headline);
    // What runs is what stood first in its queue.
    if (/^Run (task|timer|message|idle|continuation|unhandled)/.test(headline))
      assert.equal(steps[n - 1].task[0], running[0], headline);
  }
  const at = (pattern) => steps.find(({ headline }) => pattern.test(headline)) ?? assert.fail(`no step is ${pattern}`);
  const { task, frame, timer } = at(/^End of the entry script/);
  assert.deepEqual(
    { task, frame, timer },
    { task: ['raised', 'zero', 'first', 'chore', 'idle'], frame: ['draw'], timer: ['near', 'far'] },
  );
  const made = [/^Queue idle/, /^Request.*draw/, /^Set.*far/, /^Queue.*zero/, /^Queue.*raised/, /^Queue message/];
  assert.deepEqual(made.map((it) => at(it).line), [2, 3, 5, 7, 9, 15]);
  assert.match(at(/^Move task.*raised/).reason, /now user-blocking/);
  assert.deepEqual(at(/^Queue timer.*near/).timer, ['far']);
  const stageOf = (name) => at(new RegExp(`^Run .*: ${name}$`)).stages[0];
  assert.deepEqual(['raised', 'between', 'idle', 'draw'].map(stageOf), ['task', 'microtasks', 'idle', 'render']);
  assert(steps.indexOf(at(/^Run .*between/)) < steps.indexOf(at(/^Print second/)));
});

const THREADS = `const { Worker, isMainThread } = require('node:worker_threads');
if (isMainThread) {
  new Worker(__filename, { name: 'clock' });
  setTimeout(function here() {}, 90);
} else {
  setTimeout(function there() {}, 60);
}`;

test('the menu and the lanes lead from one thread to another', async (t) => {
  const { page } = await open(t, THREADS);
  const timers = async () => {
    const { steps } = await walk(page);
    return [...new Set(steps.flatMap(({ headline }) => headline.match(/\bt?here\b/) ?? []))];
  };
  const threads = await page.locator('#thread option').allTextContents();
  assert.deepEqual(threads, ['main thread', 'worker 1 (clock)']);
  assert.deepEqual(await timers(), ['here']);

  await Promise.all([page.waitForURL(/thread=1/), page.selectOption('#thread', '1')]);
  assert.deepEqual(await timers(), ['there']);

  // The other thread's lane is the last.
  const position = await page.evaluate(() => {
    const { width, height, top } = document.getElementById('marks').getBoundingClientRect();
    const rows = [...Array(Math.floor(height)).keys()];
    // eslint-disable-next-line no-undef -- the page's own variable
    const lane = rows.filter((y) => axis.threadAt(top + y) === 0);
    return { x: width / 2, y: lane[lane.length >> 1] };
  });
  await Promise.all([page.waitForURL(/thread=0/), page.click('#marks', { position, force: true })]);
  assert.deepEqual(await timers(), ['here']);
});

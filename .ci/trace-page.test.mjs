// Steps through the page of `jsrun trace --format html` in Chromium, and checks it against the json
// trace. Needs `cargo build`, `npm ci --prefix .ci`, and chromium on PATH or named by CHROMIUM.
/* global document */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const jsrun = fileURLToPath(new URL('../target/debug/jsrun', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'jsrun-page-'));
const onPath = process.env.PATH.split(delimiter).map((path) => join(path, 'chromium'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ['--disable-gpu', '--disable-quic', '--disable-component-update', '--disable-sync'],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Traces `source` in both formats and opens the page, which must not fail or ask for anything. */
async function open(t, source, options = [], viewport = { width: 1280, height: 720 }) {
  writeFileSync(join(folder, 'script.js'), source);
  for (const output of ['trace.html', 'trace.json']) {
    const args = ['trace', '--virtual', ...options, '-o', output, 'script.js'];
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
        ['running', 'tick', 'microtask', 'immediate', 'io'].map((id) => [id, ids(byId(id))]),
      ),
      lists: Object.fromEntries(
        all('#lists .queue').map((row) => [row.dataset.duration, ids(row)]),
      ),
      phase: all('[data-phase].lit')[0].dataset.phase,
      printed: byId('console').textContent,
    },
  };
}

/** What the loop holds after these events, worked out in the plainest way. */
function replay(events) {
  const state = {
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
    // The step that says how long a callback took still shows it.
    if (event === 'done' && index < events.length - 1) state.running = [];
    if (event === 'arm') state.lists[duration].push(id);
    if (event === 'list-create') state.lists[duration] = [];
    if (event === 'list-drop') delete state.lists[duration];
    if (event === 'list-create' || event === 'list-rekey')
      keys[duration] = rest.expiry * 1e6 + rest.order;
    if (event === 'phase') state.phase = rest.phase;
    if (event === 'drained') state.phase = 'exit';
    if (event === 'output') state.printed += rest.text;
    if (event === 'throw') state.printed += `Uncaught ${rest.message}\n`;
  }
  return { state, keys };
}

/** Checks the step that the page shows, and gives the index of its event. */
async function check(page, events) {
  const { index, reason, line, heap, state } = await page.evaluate(readPage);
  const [event, expected] = [events[index], replay(events.slice(0, index + 1))];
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
  [
    'browser',
    'setTimeout(() => queueMicrotask(() => {}), 5); setTimeout(() => {}, 5); setTimeout(() => {})',
    ['--model', 'browser'],
  ],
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
    /10 ms list.*due at 10 ms, but immediate #11 .* 20 ms late/,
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
  for (const step of ['100000', '50000']) {
    await page.locator('#scrubber').fill(step);
    assert((await page.locator('*').count()) < 2000);
  }
});

test('a phone needs no sideways scrolling, and the theme can be changed', async (t) => {
  const { page } = await open(t, EVERYTHING, [], { width: 360, height: 700 });
  await page.click('#next-callback');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const background = () =>
    page.evaluate(() => document.defaultView.getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.click('#theme');
  assert.notEqual(await background(), light);
});

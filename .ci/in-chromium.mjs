// Runs a script in a blank page of Chromium, prints what it logs, and exits 1 after an uncaught error.
// A page never ends, so this stops after a silence. To record a script of js-tests/browser:
//
//   jsrun test --update --against "node $PWD/.ci/in-chromium.mjs" js-tests/browser/NAME.js

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const SILENCE = 1500;

const onPath = process.env.PATH.split(delimiter).map((path) => join(path, 'chromium'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  // Without the last, a page learns nothing of the errors of a script from a file.
  args: ['--disable-gpu', '--disable-quic', '--disable-component-update', '--allow-file-access-from-files'],
});
const page = await browser.newPage();
await page.route(/^(?!file:)/, (route) => route.abort());
await page.goto(new URL('blank.html', import.meta.url).href);

let lines = 0;
page.on('console', (message) => {
  lines++;
  console[message.type() === 'log' ? 'log' : 'error'](message.text());
});
page.on('pageerror', (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
const script = process.argv[2];
await page.addScriptTag({ url: pathToFileURL(script).href, type: script.endsWith('.mjs') ? 'module' : undefined });
for (let seen = -1; seen < lines; await sleep(SILENCE)) seen = lines;
await browser.close();

'use strict';
// `fetch`: a request, the redirects that follow it, and the check of what comes back.

const { URL } = require('url');
const { Body } = require('internal/fetch/body');
const { planOf } = require('internal/fetch/request');
const { REDIRECTS, frozenResponse } = require('internal/fetch/response');

/** @typedef {import('internal/fetch/request').Plan} Plan */
/** @typedef {import('internal/fetch/response').Answer} Answer */

const MOST_REDIRECTS = 20;
const ABOUT_THE_BODY = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const FOR_ONE_ORIGIN = ['authorization', 'cookie', 'proxy-authorization'];
/** The ports of other protocols, whose servers could take a request's lines for commands. */
const BAD_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);
const MISDIRECTED = 421;

/** @param {URL} url */
const isHttp = ({ protocol }) => protocol === 'http:' || protocol === 'https:';

/**
 * Points a plan at where it is sent on to.
 * @type {(plan: Plan, status: number, location: string) => void}
 */
function redirect(plan, status, location) {
  const { fields, settings } = plan;
  // A header's characters are its bytes, which here are UTF-8.
  const url = new URL(location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`), plan.url);
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username || url.password) throw new Error('cross origin not allowed for request mode "cors"');
  if (status !== 303 && plan.body && !plan.body.parts) throw new Error('a body that is a stream cannot follow a redirect');
  if (status === 303 ? settings.method !== 'HEAD' : status < 303 && settings.method === 'POST') {
    settings.method = 'GET';
    plan.body = null;
    for (const key of ABOUT_THE_BODY) fields.delete(key);
  }
  if (url.origin !== plan.url.origin) {
    if (settings.mode === 'same-origin') throw new Error('request mode cannot be "same-origin"');
    for (const key of FOR_ONE_ORIGIN) fields.delete(key);
  }
  plan.url = url;
}

/** @type {(plan: Plan) => Promise<Answer>} */
async function follow(plan) {
  const { origin } = plan.url;
  const { redirect: policy } = plan.settings;
  let type = 'basic';
  const Exchange = require('internal/fetch/exchange');
  for (let count = 0; ; count++) {
    if (BAD_PORTS.has(plan.url.port)) throw new Error('bad port');
    let exchange = new Exchange(plan);
    let answer = await exchange.answer;
    if (answer.status === MISDIRECTED && (!plan.body || plan.body.parts)) {
      exchange.dismiss();
      exchange = new Exchange(plan);
      answer = await exchange.answer;
    }
    const location = answer.fields.get('location');
    const isRedirect = REDIRECTS.includes(answer.status) && policy !== 'manual';
    if (!isRedirect || (location === null && policy === 'follow')) return { ...answer, type, redirected: count > 0 };
    exchange.dismiss();
    if (location === null || policy === 'error') throw new Error('unexpected redirect');
    if (count === MOST_REDIRECTS) throw new Error('redirect count exceeded');
    redirect(plan, answer.status, location);
    if (plan.url.origin !== origin) type = 'cors';
  }
}

/**
 * The body must match one of the digests of the strongest kind that is given.
 * @type {(answer: Answer, integrity: string) => Promise<void>}
 */
async function verify(answer, integrity) {
  const claims = Array.from(integrity.matchAll(/\b(sha(?:256|384|512))-([\w+/-]*)/gi), ([, kind, digest]) => ({
    kind: kind.toLowerCase(),
    digest: digest.replaceAll('+', '-').replaceAll('/', '_'),
  }));
  const strongest = claims.map(({ kind }) => kind).sort().at(-1);
  if (!strongest) return;
  const parts = (await answer.body?.read()) ?? [];
  const hash = require('crypto').createHash(strongest);
  for (const part of parts) hash.update(part);
  const actual = hash.digest('base64url');
  if (!claims.some(({ kind, digest }) => kind === strongest && digest === actual)) throw new Error('integrity mismatch');
  answer.body &&= new Body({ parts });
}

/** @param {unknown} input */
async function fetch(input, init = undefined) {
  const plan = planOf(input, init);
  const { dispatcher, leader, settings } = plan;
  if (dispatcher != null) throw require('internal/errors').unsupported('the dispatcher option of fetch');
  try {
    if (leader?.aborted) throw leader.reason;
    const answer = await (isHttp(plan.url) ? follow(plan) : require('internal/fetch/local')(plan.url, settings.method));
    if (settings.integrity) await verify(answer, settings.integrity);
    if (leader?.aborted) throw leader.reason;
    return frozenResponse({ type: 'basic', ...answer, url: plan.url.href.split('#', 1)[0] });
  } catch (cause) {
    throw leader?.aborted ? leader.reason : new TypeError('fetch failed', { cause });
  }
}

module.exports = { fetch };

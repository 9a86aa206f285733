// Draws one step. The script's text only ever becomes text nodes and attribute values.
/* global COLOUR_CODES, drawBrowser, explainBrowser, call, count, detail, drawConsole, drawSource, explain, hue, label, shownPlace, time */
/* exported byId, chips, element, draw */

/** So many timer lists and calls are drawn. */
const LISTS_SHOWN = 15;
const CALLS_SHOWN = 30;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag With `svg:` before it, for a part of a drawing.
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function element(tag, attributes, ...children) {
  const [space, name] = tag.startsWith('svg:') ? ['2000/svg', tag.slice(4)] : ['1999/xhtml', tag];
  const made = document.createElementNS(`http://www.w3.org/${space}`, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** @param {Queue} [queue] */
const size = (queue) => (queue ? `(${queue.total})` : '');

/** @param {Step} step */
function drawPhases({ phase, iteration, running }) {
  for (const node of document.querySelectorAll('#phases g[class]')) {
    const isLit =
      node.getAttribute('data-phase') === phase || node.getAttribute('data-kind') === running?.kind;
    node.classList.toggle('lit', isLit);
  }
  byId('phase').textContent =
    { start: 'before the loop', exit: 'after the loop' }[phase] ?? `${phase} phase`;
  byId('iteration').textContent = iteration && phase !== 'exit' ? `iteration ${iteration}` : '';
}

/**
 * @param {string} name
 * @param {string} caption
 * @param {Record<string, string | number>} attributes
 */
function pressable(name, caption, attributes) {
  // All arrow functions begin alike.
  const brief = name.replace(/^(?:async ?)?\(\) ?=> ?\{? ?(?:console\.)?(?=.{8})/, '…');
  const parts = [element('b', {}, brief), element('small', {}, caption)];
  return element('li', { ...attributes, role: 'button', tabindex: 0 }, ...parts);
}

/** @param {Place} place */
const lineOf = (place) => (place.line ? `line ${shownPlace(place).line}` : '');

/**
 * @param {Work} work
 * @param {string} caption
 * @param {string} classes
 */
function chip(work, caption, classes) {
  const name = ['io', 'task'].includes(hue(work)) && work.name === '(built in)' ? work.api : call(work);
  const { file, line } = shownPlace(work);
  const title = `${label(work)}: ${name}${file ? `, from ${file}:${line}` : ''}`;
  return pressable(name, caption, { 'data-id': work.id, class: classes, title });
}

/** @param {Step} step */
function drawStack({ running, top, index }) {
  const calls = [];
  let frame = detail.calls ? top : undefined;
  for (; frame && calls.length < CALLS_SHOWN; frame = frame.below) {
    const { call: line } = frame;
    const owner = line.start ? line.start.package : 'built in';
    const caption = [owner, line.line && `from ${lineOf(line)}`].filter(Boolean).join(' · ');
    const classes = `${frame.index === index ? 'fresh' : ''} ${owner ? 'foreign' : ''}`;
    const attributes = { 'data-index': frame.index, class: classes, title: call(line) };
    calls.push(pressable(call(line), caption, attributes));
  }
  if (frame) calls.push(element('li', { class: 'note' }, `and ${count(frame.depth, 'more call')}`));
  byId('calls').replaceChildren(...calls);
  const caption = running && (running.kind === 'script' ? 'from no queue' : label(running));
  byId('running').replaceChildren(...(running ? [chip(running, caption ?? '', '')] : []));
  byId('stack').className = running ? hue(running) : '';
  byId('stack').scrollTop = 0;
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 * @param {Queue} [queue]
 */
function chips(timeline, step, { first, total } = { first: [], total: 0 }) {
  const items = first.map(({ work, due, from, priority }) => {
    const isOverdue = due !== undefined && step.line.time - due >= 1;
    const isReferenced = timeline.isReferenced(work, step);
    const details = [
      hue(work) === 'io' ? label(work) : work.kind !== 'await' && work.id,
      priority !== 'user-visible' && priority,
      due === undefined ? lineOf(work) : `${isOverdue ? 'was ' : ''}due at ${time(due)}`,
      !isReferenced && 'unref',
    ];
    const classes = [
      from === step.index && 'fresh',
      isOverdue && 'late',
      !isReferenced && 'unreferenced',
    ];
    return chip(work, details.filter(Boolean).join(' · '), classes.filter(Boolean).join(' '));
  });
  const hidden = total - first.length;
  return hidden
    ? [...items, element('li', { class: 'note', tabindex: -1 }, `and ${hidden.toLocaleString('en')} more`)]
    : items;
}

/**
 * @param {Timeline} timeline
 * @param {Scene} scene
 */
function drawQueues(timeline, { step, queues, lists }) {
  for (const name of ['tick', 'microtask', 'immediate', 'io', 'await']) {
    byId(name).replaceChildren(...chips(timeline, step, queues.get(name)));
    byId(`${name}-count`).textContent = size(queues.get(name));
  }
  const shown = lists
    .toSorted((a, b) => a.expiry - b.expiry || a.order - b.order)
    .slice(0, LISTS_SHOWN);
  const rows = shown.map(({ duration }) => {
    const timers = element('ol', {}, ...chips(timeline, step, queues.get(duration)));
    return element(
      'div',
      { class: 'queue', 'data-duration': duration },
      element('h3', {}, `${duration} ms `, element('b', {}, size(queues.get(duration)))),
      timers,
    );
  });
  const hidden = lists.length - shown.length;
  if (hidden || !lists.length)
    rows.push(
      element('p', { class: 'note' }, hidden ? `and ${count(hidden, 'more list')}` : 'no timers'),
    );
  byId('lists').replaceChildren(...rows);
}

/** @param {Scene} scene */
function drawHeap({ step, lists }) {
  const shown = lists.slice(0, 7);
  const levels = 32 - Math.clz32(shown.length);
  const [nodeWidth, nodeHeight, rise] = [108, 44, 64];
  // In order from left to right, each node is half a node further on, so a sparse tree stays narrow.
  const xs = shown.map(() => 0);
  let width = 0;
  /** @param {number} n */
  const layOut = (n) => {
    if (n >= shown.length) return;
    layOut(2 * n + 1);
    xs[n] = width += nodeWidth / 2 + 4;
    layOut(2 * n + 2);
  };
  layOut(0);
  /** @param {number} n */
  const yOf = (n) => (31 - Math.clz32(n + 1)) * rise + nodeHeight / 2 + 4;
  const edges = shown.slice(1).map((_, n) =>
    element('svg:path', {
      class: 'ring',
      d: `M${xs[n + 1]} ${yOf(n + 1)} ${xs[n >> 1]} ${yOf(n >> 1)}`,
    }),
  );
  const nodes = shown.map(({ duration, expiry }, n) => {
    const isFresh =
      step.line.duration === duration && (step.makesList || step.line.event === 'list-rekey');
    return element(
      'svg:g',
      {
        transform: `translate(${xs[n]} ${yOf(n)})`,
        class: isFresh ? 'fresh' : '',
        'data-duration': duration,
      },
      element('svg:rect', {
        x: -nodeWidth / 2,
        y: -nodeHeight / 2,
        width: nodeWidth,
        height: nodeHeight,
        rx: 8,
      }),
      element('svg:text', { class: 'name', y: -9 }, `${duration} ms`),
      element('svg:text', { class: 'caption', y: 10 }, `expires ${time(expiry)}`),
    );
  });
  width += nodeWidth / 2 + 4;
  const below = lists.length - shown.length;
  const note = below ? `and ${count(below, 'more list')} below` : shown.length ? '' : 'empty';
  const caption = element(
    'svg:text',
    { class: 'caption', x: width / 2, y: levels ? levels * rise : rise },
    note,
  );
  const frame = Math.max(width, 300);
  byId('heap').setAttribute(
    'viewBox',
    `${(width - frame) / 2} 0 ${frame} ${Math.max(levels, 2.5) * rise + (below ? 10 : -10)}`,
  );
  byId('heap').replaceChildren(...edges, ...nodes, caption);
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 */
function draw(timeline, step) {
  const { header, omitted, fatal } = timeline;
  const scene = {
    step,
    queues: timeline.queuesAt(step),
    lists: timeline.heapAt(step),
    model: header.model,
    omitted,
    fatal,
  };
  const isBrowser = header.model === 'browser';
  const story = (isBrowser && explainBrowser(timeline, scene)) || explain(scene);
  byId('story').className = story.hue;
  byId('headline').textContent = story.headline.replace(COLOUR_CODES, '');
  byId('reason').textContent = story.reason;
  byId('clock').textContent = time(step.line.time);
  drawStack(step);
  if (isBrowser) drawBrowser(timeline, scene);
  else {
    drawPhases(step);
    drawQueues(timeline, scene);
    drawHeap(scene);
  }
  drawSource(timeline, step, story.hue);
  drawConsole(timeline, step);
}

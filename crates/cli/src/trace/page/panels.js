// Draws one step. The script's text only ever becomes text nodes and attribute values.
/* global call, count, explain, hue, label, time */
/* exported byId, draw */

/** So many lines of a file, pieces of output, characters of either, and lists are drawn at once. */
const SOURCE_WINDOW = 400;
const OUTPUT_SHOWN = 200;
const TEXT_SHOWN = 2000;
const LISTS_SHOWN = 15;
const TOKENS =
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?: .*|\/|$))|(?<string>(['"`])(?:\\.|(?!\3).)*\3)|(?<number>\b\d[\w.]*)|(?<keyword>(?<![.\w$])(?:async|await|break|case|catch|class|const|continue|do|else|export|finally|for|function|if|import|let|new|of|return|switch|throw|try|typeof|var|while|yield)\b)/g;
// eslint-disable-next-line no-control-regex -- these are a terminal's colour codes
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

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

/** @param {string} text */
const clipped = (text) => (text.length > TEXT_SHOWN ? `${text.slice(0, TEXT_SHOWN)}…\n` : text);

/** @param {Queue} [queue] */
const size = (queue) => (queue ? `(${queue.total})` : '');

/** @param {string} text */
function highlighted(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const [kind] = Object.entries(match.groups ?? {}).find(([, token]) => token) ?? [''];
    parts.push(text.slice(end, match.index), element('span', { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/**
 * @param {Step} step
 * @returns {Place}
 */
function placeOf({ line, work, isNew }) {
  if (line.event === 'run') return line.start ?? line;
  if (line.event === 'done') return work?.start ?? {};
  return isNew && work ? work : line;
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 * @param {string} shade
 */
function drawSource({ sources }, step, shade) {
  const panel = byId('source');
  const place = placeOf(step);
  const [entry = ''] = sources.keys();
  const file = place.file ?? step.running?.start?.file ?? entry;
  const first = Math.max(
    0,
    Math.round((place.line ?? 0) / (SOURCE_WINDOW / 2) - 1) * (SOURCE_WINDOW / 2),
  );
  if (panel.dataset.file !== file || (place.line && panel.dataset.first !== String(first))) {
    Object.assign(panel.dataset, { file, first });
    const lines = sources.get(file)?.slice(first, first + SOURCE_WINDOW);
    const rows = lines?.map((text, n) =>
      element('div', { 'data-line': first + n + 1 }, ...highlighted(clipped(text))),
    );
    panel.replaceChildren(
      ...(rows ?? [element('div', { class: 'note' }, 'The source is not in this page.')]),
    );
  }
  byId('file').textContent = place.line ? `${file}:${place.line}` : file;
  panel.className = shade;
  panel.querySelector('.current')?.classList.remove('current');
  const row = panel.querySelector(`[data-line="${place.line}"]`);
  if (!(row instanceof HTMLElement)) return;
  row.classList.add('current');
  const top = row.offsetTop - panel.scrollTop;
  if (top < 0 || top + row.offsetHeight > panel.clientHeight)
    panel.scrollTop = row.offsetTop - panel.clientHeight / 3;
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 */
function drawConsole({ output }, step) {
  const hidden = Math.max(0, step.printed - OUTPUT_SHOWN);
  const pieces = output.slice(hidden, step.printed).map((line) => {
    const text = clipped(line.text ?? `Uncaught ${line.message}\n`).replace(COLOUR_CODES, '');
    return element(
      'span',
      { class: `${line.stream ?? 'stderr'} ${line === step.line ? 'fresh' : ''}` },
      text,
    );
  });
  if (hidden)
    pieces.unshift(element('div', { class: 'note' }, `… ${count(hidden, 'earlier write')}`));
  const panel = byId('console');
  panel.replaceChildren(...pieces);
  panel.scrollTop = panel.scrollHeight;
}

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
 * @param {Work} work
 * @param {string} detail
 * @param {string} classes
 */
function chip(work, detail, classes) {
  const name = hue(work) === 'io' && work.name === '(built in)' ? work.api : call(work);
  const origin = work.file ? `, from ${work.file}:${work.line}` : '';
  const attributes = {
    'data-id': work.id,
    class: classes,
    title: `${label(work)}: ${name}${origin}`,
  };
  return element('li', attributes, element('b', {}, name), element('small', {}, detail));
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 * @param {Queue} [queue]
 */
function chips(timeline, step, { first, total } = { first: [], total: 0 }) {
  const items = first.map(({ work, due, from }) => {
    const isOverdue = due !== undefined && step.line.time - due >= 1;
    const isReferenced = timeline.isReferenced(work, step);
    const details = [
      hue(work) === 'io' ? label(work) : work.id,
      due === undefined
        ? work.line && `line ${work.line}`
        : `${isOverdue ? 'was ' : ''}due at ${time(due)}`,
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
    ? [...items, element('li', { class: 'note' }, `and ${hidden.toLocaleString('en')} more`)]
    : items;
}

/**
 * @param {Timeline} timeline
 * @param {Scene} scene
 */
function drawQueues(timeline, { step, queues, lists }) {
  const { running } = step;
  const detail = running && (running.kind === 'script' ? 'from no queue' : label(running));
  byId('running').replaceChildren(...(running ? [chip(running, detail ?? '', hue(running))] : []));
  for (const name of ['tick', 'microtask', 'immediate', 'io']) {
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
  const { header, omitted } = timeline;
  const scene = {
    step,
    queues: timeline.queuesAt(step),
    lists: timeline.heapAt(step),
    model: header.model,
    omitted,
  };
  const story = explain(scene);
  byId('story').className = story.hue;
  byId('headline').textContent = story.headline.replace(COLOUR_CODES, '');
  byId('reason').textContent = story.reason;
  byId('clock').textContent = time(step.line.time);
  drawPhases(step);
  drawQueues(timeline, scene);
  drawHeap(scene);
  drawSource(timeline, step, story.hue);
  drawConsole(timeline, step);
}

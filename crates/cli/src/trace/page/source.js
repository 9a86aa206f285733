// Draws the source and the console.
/* global byId, count, element, shownPlace */
/* exported COLOUR_CODES, drawSource, drawConsole */

/** So many lines of a file, pieces of output and characters of either are drawn at once. */
const SOURCE_WINDOW = 400;
const OUTPUT_SHOWN = 200;
const TEXT_SHOWN = 2000;
const TOKENS =
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?: .*|\/|$))|(?<string>(['"`])(?:\\.|(?!\3).)*\3)|(?<number>\b\d[\w.]*)|(?<keyword>(?<![.\w$])(?:async|await|break|case|catch|class|const|continue|do|else|export|finally|for|function|if|import|let|new|of|return|switch|throw|try|typeof|var|while|yield)\b)/g;
// eslint-disable-next-line no-control-regex -- these are a terminal's colour codes
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

/** @param {string} text */
const clipped = (text) => (text.length > TEXT_SHOWN ? `${text.slice(0, TEXT_SHOWN)}…\n` : text);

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
  if (line.event === 'run' || line.event === 'call') return line.start ?? line;
  if (line.event === 'done') return (line.took >= 1 && work?.start) || {};
  return isNew && work ? work : line;
}

/**
 * The rows of a file from line `first + 1` on, with a note for those before and after.
 * @param {string[]} lines
 * @param {number} first
 */
function sourceRows(lines, first) {
  const rows = lines
    .slice(first, first + SOURCE_WINDOW)
    .map((text, n) => element('div', { 'data-line': first + n + 1 }, ...highlighted(clipped(text))));
  /** @type {(number: number, noun: string) => Element[]} */
  const note = (number, noun) =>
    number > 0
      ? [element('div', { class: 'note' }, `… ${count(number, noun)}, shown when a step is there`)]
      : [];
  const after = lines.length - first - rows.length;
  return [...note(first, 'earlier line'), ...rows, ...note(after, 'more line')];
}

/**
 * @param {Timeline} timeline
 * @param {Step} step
 * @param {string} shade
 */
function drawSource({ sources, entry }, step, shade) {
  const panel = byId('source');
  const place = shownPlace(placeOf(step));
  /** @type {Partial<Work>} */
  const callback = step.running ?? step.work ?? step.previous ?? {};
  const file = place.file ?? shownPlace(callback.start ?? callback).file ?? entry;
  const first = Math.max(
    0,
    Math.round((place.line ?? 0) / (SOURCE_WINDOW / 2) - 1) * (SOURCE_WINDOW / 2),
  );
  if (panel.dataset.file !== file || (place.line && panel.dataset.first !== String(first))) {
    Object.assign(panel.dataset, { file, first });
    const lines = sources.get(file);
    const absent = element('div', { class: 'note' }, 'The source is not in this page.');
    panel.replaceChildren(...(lines ? sourceRows(lines, first) : [absent]));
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

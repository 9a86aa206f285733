// Which steps a search finds.
/* global call, isShown, label, shownPlace */
/* exported matcher */

/**
 * An id finds the steps of that work, and `file:line` those of that line. Any other text is looked
 * for in names, output and messages, in either case.
 * @param {string} query
 * @returns {(step: Step) => boolean}
 */
function matcher(query) {
  const wanted = query.trim().toLowerCase();
  if (/^[#m]\d+$/.test(wanted)) return ({ line }) => line.id === wanted;
  return (step) => {
    const { line, work } = step;
    if (!wanted || ['done', 'return'].includes(line.event) || !isShown(step)) return false;
    const places = [line, line.start ?? {}, (step.isNew && work) || {}].map(shownPlace);
    if (places.some((place) => `/${place.file}:${place.line}`.toLowerCase().endsWith(`/${wanted}`)))
      return true;
    const names = work ? [label(work), call(work)] : [line.name && call(line)];
    return [...names, line.text, line.message].some((text) => text?.toLowerCase().includes(wanted));
  };
}

'use strict';
// Most scripts want only `performance.now`, so the other exports load when first read.

const { defineLazy } = require('internal/inherit');

const SOURCES = {
  entries: ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure'],
  observer: ['PerformanceObserver', 'PerformanceObserverEntryList'],
  histogram: ['createHistogram', 'monitorEventLoopDelay'],
  members: ['eventLoopUtilization', 'timerify'],
};

const hooks = {
  performance: require('internal/perf_hooks/clock').performance,
  get Performance() {
    return hooks.performance.constructor;
  },
};

for (const [file, names] of Object.entries(SOURCES)) {
  for (const name of names) defineLazy(hooks, name, () => require(`internal/perf_hooks/${file}`)[name]);
}

module.exports = hooks;

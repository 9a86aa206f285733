'use strict';
// `vitest/config`, so that a configuration can be read without loading Vite.

/** @param {any} config */
const defineConfig = (config) => (typeof config === 'function' ? config({ command: 'serve', mode: 'test' }) : config);

const defaults = { include: [], exclude: [], coverage: { exclude: [] } };

module.exports = {
  defineConfig,
  defineProject: defineConfig,
  configDefaults: defaults,
  coverageConfigDefaults: defaults.coverage,
  defaultExclude: defaults.exclude,
  defaultInclude: defaults.include,
  /** @type {(base: any, more: any) => object} */
  mergeConfig: (base, more) => ({ ...base, ...more, test: { ...base.test, ...more.test } }),
};

import js from '@eslint/js';
import globals from 'globals';

// Paths are relative to the repository's root, where scripts/lint-js runs.
export default [
  {
    ignores: [
      'target/',
      // Scripts that are meant not to parse.
      '**/*syntax-error*',
      '**/broken/',
      // Every line of these is a mistake.
      'crates/engine/boa/tests/patches/scripts/messages.js',
      'js-tests/modules/require-in-a-module.mjs',
      'js-tests/engine/error-messages.js',
    ],
  },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: {
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/*.js', '**/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
  },
  {
    // ES modules whose names do not say so.
    files: ['js-tests/modules/entry-syntax-is-detected.js'],
    languageOptions: { sourceType: 'module' },
  },
  {
    files: ['crates/cli/src/**', 'js-tests/browser/**'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
  },
  {
    files: ['crates/node/src/**', 'crates/cli/src/**'],
    rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    // The browser model lacks these globals, and scripts may replace them.
    files: ['crates/node/src/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'setImmediate', 'clearImmediate', 'global'] },
  },
  {
    // Tests and workloads probe the language's odd corners on purpose.
    files: ['js-tests/**', 'crates/**/tests/**', 'scripts/workloads/**'],
    rules: {
      'no-constant-condition': 'off',
      'no-delete-var': 'off',
      'no-empty': 'off',
      'no-empty-static-block': 'off',
      'no-invalid-regexp': 'off',
      'no-regex-spaces': 'off',
      'no-setter-return': 'off',
      'no-sparse-arrays': 'off',
      'no-unassigned-vars': 'off',
      'no-unused-private-class-members': 'off',
      'no-unused-vars': 'off',
      'no-useless-assignment': 'off',
      'no-with': 'off',
      'preserve-caught-error': 'off',
      'require-yield': 'off',
    },
  },
  {
    files: ['crates/cli/tests/runners/**'],
    languageOptions: { globals: { ...globals.mocha, ...globals.jest } },
  },
  {
    // The engine's tests make and miss global variables, and check what dubious code does.
    files: ['crates/engine/boa/tests/**'],
    rules: {
      'constructor-super': 'off',
      'getter-return': 'off',
      'no-case-declarations': 'off',
      'no-const-assign': 'off',
      'no-constant-binary-expression': 'off',
      'no-control-regex': 'off',
      'no-fallthrough': 'off',
      'no-func-assign': 'off',
      'no-redeclare': 'off',
      'no-shadow-restricted-names': 'off',
      'no-undef': 'off',
      'no-unreachable': 'off',
      'no-unsafe-finally': 'off',
      'no-unsafe-optional-chaining': 'off',
      'no-unused-labels': 'off',
    },
  },
];

import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import * as imports from './scripts/eslint-imports.mjs';

const TESTS = ['**/*.test.ts', '**/*.test.tsx', '**/*.spec.ts'];

/** The folders of server/, from the top. Each may import from its own layer and those below. */
const SERVER_LAYERS = [
  ['cli'],
  ['web', 'collector'],
  ['auth', 'alerts', 'metrics', 'mcp', 'share', 'export', 'uploads'],
  ['store', 'sources'],
  ['engine'],
  ['config'],
  ['common'],
];

const forbidImports = (files, group, message) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
});

export default defineConfig(
  globalIgnores(['.next', 'dist', '.tools', 'test-results', 'playwright-report', 'next-env.d.ts']),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: 'error',
      'no-nested-ternary': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier[imported.name='z']",
          message: "Write `import * as z`, or all of zod's locales end up in the bundle.",
        },
      ],
      'max-lines': ['error', { max: 300, skipBlankLines: true, skipComments: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  { plugins: { imports }, rules: { 'imports/no-cycle': 'error' } },
  {
    files: ['server/**/*.ts'],
    ignores: [...TESTS, '**/testing/**'],
    rules: { 'imports/layers': ['error', ...SERVER_LAYERS] },
  },
  { files: TESTS, rules: { 'max-lines': 'off' } },
  { files: ['app/**', 'components/**'], extends: [reactHooks.configs.flat.recommended] },
  forbidImports(
    ['lib/**'],
    ['@/app/*', '@/components/*', '@/server/*', '@/e2e/*', 'node:*'],
    'lib/ is pure and shared with the browser.',
  ),
  forbidImports(['components/**'], ['@/server/*', 'node:*'], 'components/ run in the browser.'),
);

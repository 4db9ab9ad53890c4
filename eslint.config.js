import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** A folder of src/ may import only those before it. docs/architecture.md says what each is for. */
const LAYERS = ['findings', 'manifest', 'kubernetes', 'fixes', 'system', 'hosts', 'crds', 'cluster', 'cli'];
const PURE = ['findings', 'manifest', 'kubernetes', 'fixes'];

function restrictionsOf(layer) {
  const above = LAYERS.slice(LAYERS.indexOf(layer) + 1).map((name) => `${name}/`);
  return [
    {
      regex: `^(\\.\\./)+(${[...above, '(main|start|filter|repair)\\.ts'].join('|')})`,
      message: 'Imports run one way.',
    },
    PURE.includes(layer) && { regex: '^node:(?!(util|buffer)$)', message: 'This layer does no I/O.' },
    !['manifest', 'cli'].includes(layer) && { regex: '^yaml$', message: 'Read manifests through src/manifest.' },
  ].filter(Boolean);
}

const restrict = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const ONLY_OWN_FIX = 'A fix imports no other fix.';

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  LAYERS.map((layer) => ({ files: [`src/${layer}/**`], rules: restrict(restrictionsOf(layer)) })),
  {
    files: ['src/fixes/*.ts'],
    ignores: ['src/fixes/index.ts'],
    rules: restrict([...restrictionsOf('fixes'), { regex: '^\\./(?!fix\\.ts$)', message: ONLY_OWN_FIX }]),
  },
  {
    files: ['src/fixes/*/*.ts'],
    rules: restrict([...restrictionsOf('fixes'), { regex: '^\\.\\./(?!fix\\.ts$|\\.\\./)', message: ONLY_OWN_FIX }]),
  },
  // Tests look into JSON that kubectl and the report give.
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['**/*.{mjs,cjs}'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
);

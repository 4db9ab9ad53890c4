import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** A folder of src/ may import only those before it. docs/architecture.md says what each is for. */
const PURE = [
  'findings',
  'yaml',
  'kubernetes',
  'manifest',
  'patch',
  'secrets',
  'fixes',
  'config',
  'engine',
  'guard',
  'plan',
];
const LAYERS = [
  ...PURE,
  'system',
  'helm',
  'cluster',
  'release',
  'remember',
  'crds',
  'output',
  'pipeline',
  'deploy',
  'commands',
  'cli',
];

/** `depth` is how many folders below the layer's own a file lies. */
function restrictionsOf(layer, depth) {
  const later = LAYERS.slice(LAYERS.indexOf(layer) + 1);
  return [
    later.length > 0 && { regex: `^(\\.\\./){${depth + 1}}(${later.join('|')})/`, message: 'Imports run one way.' },
    PURE.includes(layer) && { regex: '^node:(?!(util|buffer|path|zlib|crypto)$)', message: 'This layer does no I/O.' },
    layer !== 'system' && { regex: '^node:(fs|child_process)', message: 'Files and programs go through src/system.' },
    !['yaml', 'config'].includes(layer) && { regex: '^yaml$', message: 'Read YAML through src/yaml.' },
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
  LAYERS.flatMap((layer) =>
    [0, 1, 2, 3].map((depth) => ({
      files: [`src/${layer}/${'*/'.repeat(depth)}*.ts`],
      rules: restrict(restrictionsOf(layer, depth)),
    })),
  ),
  {
    files: ['src/fixes/*/*.ts'],
    ignores: ['src/fixes/shared/**', 'src/fixes/*/index.ts'],
    rules: restrict([
      ...restrictionsOf('fixes', 1),
      { regex: '^\\./(?!(.*/)?(options|pin)\\.ts$)', message: ONLY_OWN_FIX },
    ]),
  },
  {
    files: ['src/fixes/*/*/*.ts'],
    ignores: ['src/fixes/shared/**'],
    rules: restrict([
      ...restrictionsOf('fixes', 2),
      { regex: '^\\.\\./(?!(options|pin)\\.ts$|\\.\\./)', message: ONLY_OWN_FIX },
    ]),
  },
  // Tests look into JSON that kubectl and the report give.
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['**/*.{mjs,cjs}'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: { __filename: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
);

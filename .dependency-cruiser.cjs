/** What each folder of src/ may import, besides itself and core/. */
const mayImport = {
  core: [],
  engines: [],
  datasets: ['engines'],
  models: ['engines'],
  judges: [],
  debate: ['judges'],
  memory: [],
  analysis: ['judges'],
  store: [],
  guard: ['engines', 'datasets', 'models', 'judges', 'memory', 'analysis'],
  training: ['engines', 'datasets', 'models', 'judges', 'analysis'],
  formats: ['datasets', 'judges', 'analysis'],
  runs: [
    'engines',
    'datasets',
    'models',
    'judges',
    'debate',
    'memory',
    'analysis',
    'store',
    'guard',
    'training',
  ],
};

mayImport.workflows = [...mayImport.runs, 'runs', 'formats'];
mayImport.viewer = [...mayImport.workflows, 'workflows'];

const layerRules = Object.entries(mayImport).map(([layer, allowed]) => ({
  name: `${layer}-imports-towards-core`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${[layer, 'core', ...allowed].join('|')})/` },
}));

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: 'nothing-imports-cli',
      severity: 'error',
      from: { pathNot: '^src/cli/' },
      to: { path: '^src/cli/' },
    },
    {
      name: 'pure-layers-do-no-io',
      severity: 'error',
      from: { path: '^src/(core|analysis|debate|judges)/' },
      to: {
        pathNot:
          '^(src/|(node:)?crypto$|node_modules/(simple-statistics|fastest-levenshtein|zod)/)',
      },
    },
    {
      name: 'help-loads-no-library',
      comment: 'A command imports the library when it runs. Tables and wording may come sooner.',
      severity: 'error',
      from: { path: '^src/cli/', pathNot: '^src/cli/(output-file|humans)' },
      to: {
        path: '^src/(?!cli/|core/)',
        pathNot: '/(option-table|read-once|protocol-names|wording)\\.ts$',
        dependencyTypesNot: ['type-only', 'type-import', 'dynamic-import'],
      },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};

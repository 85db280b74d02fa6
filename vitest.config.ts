import { defineConfig } from 'vitest/config';

const buildCommand = ['test/support/build.ts'];
const slowerSuites = 'test/{cli,browser,oracles,engines,postgres,examples,package}/**';
/** These replace modules, clocks or globals. The rest share a process, which halves their time. */
const replacing = 'test/{models,setup,viewer}/**/*.test.ts';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [slowerSuites, replacing],
          isolate: false,
          restoreMocks: true,
          testTimeout: 60_000,
        },
      },
      { test: { name: 'isolated', include: [replacing], testTimeout: 60_000 } },
      {
        test: {
          name: 'cli',
          include: ['test/cli/**/*.test.ts'],
          globalSetup: buildCommand,
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          globalSetup: buildCommand,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'postgres',
          include: ['test/postgres/**/*.test.ts'],
          globalSetup: buildCommand,
          testTimeout: 180_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'examples',
          include: ['test/examples/**/*.test.ts'],
          globalSetup: buildCommand,
          testTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'package',
          include: ['test/package/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      { test: { name: 'oracles', include: ['test/oracles/**/*.test.ts'], testTimeout: 120_000 } },
      {
        test: {
          name: 'engines',
          include: ['test/engines/**/*.test.ts'],
          fileParallelism: false,
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});

import { relative } from 'node:path';
import { defaultExclude, defineConfig, type TestUserConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts the largest files first, but size says little here. A long file that starts last leaves a core idle. */
const SLOWEST_FIRST = [
  /^test\/(channels|embedded-\w+|upgrade\/format-1)\.test/,
  /^test\/servers\/(large-data|dashboard|real-servers|one-postgres|channels|copies)\.test/,
  /^test\/servers\/(crowds|isolation|noisy-neighbours|chat-sdk|compose|embedded-loads|hosted|apps|reports)\.test/,
  /^test\/(apps|reports|faults|recovery)\.test/,
  /^(test|examples)\//,
  /./,
];

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      SLOWEST_FIRST.findIndex((files) => files.test(relative(this.ctx.config.root, moduleId)));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

/** What the suites that run apart from `npm test` share with it. */
export const common = {
  globalSetup: 'packages/testing/src/global-setup.ts',
  // Tests wait for conditions. These only end a test that would otherwise wait for ever.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // The files that start processes spend much of their time waiting.
  maxWorkers: 4,
  sequence: { sequencer: SlowestFirst },
  // A worker imports each module once for all its files. So a file must undo what it fakes, and a module that
  // files share must register its hooks in a function.
  isolate: false,
  // Node loads the build itself, which Vite would transform again.
  server: { deps: { external: [/\/dist\//] } },
};

/** These move the clock ahead. A process's fact ids never go back in time, so no other file may follow them in a worker. */
const MOVE_THE_CLOCK = ['packages/cli/test/testing.test.ts', 'examples/{clinic,hotel,tutorial}/*.test.ts'];

const { testTimeout, hookTimeout, maxWorkers, server } = common;
const project = (name: string, test: TestUserConfig): { test: TestUserConfig } => ({
  test: { name, testTimeout, hookTimeout, maxWorkers, server, ...test },
});

export default defineConfig({
  test: {
    ...common,
    projects: [
      project('quick', {
        include: [
          '{packages,services}/*/test/**/*.test.ts',
          'test/*.test.ts',
          'bench/chaos/*.test.ts',
          'examples/sms/*.test.ts',
        ],
        exclude: [...defaultExclude, ...MOVE_THE_CLOCK],
        isolate: false,
      }),
      project('clock', { include: MOVE_THE_CLOCK, isolate: true }),
    ],
  },
});

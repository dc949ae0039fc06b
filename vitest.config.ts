import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts the largest files first, but these are short lists of long suites. */
const SLOWEST = /test\/(embedded|channels|servers\/(real-servers|one-postgres))\.test\.ts$/;

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: [
      '{packages,services}/*/test/**/*.test.ts',
      'test/*.test.ts',
      'examples/{hotel,tutorial}/*.test.ts',
    ],
    globalSetup: 'packages/testing/src/global-setup.ts',
    // Tests wait for conditions. These only end a test that would otherwise wait for ever.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The files that start processes spend much of their time waiting.
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
    // A worker imports the libraries and compiles PGlite once for all its files, so a file must undo what it fakes.
    isolate: false,
  },
});

import { V0_1, V0_2 } from './releases.ts';
import { upgradeSuite } from './suite.ts';

// Release 0.1.0 could not run on one Postgres.
upgradeSuite('embedded', V0_1);
upgradeSuite('real servers', V0_1);
upgradeSuite('embedded', V0_1, V0_2);

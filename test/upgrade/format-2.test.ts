import { V0_2 } from './releases.ts';
import { upgradeSuite } from './suite.ts';

upgradeSuite('embedded', V0_2);
upgradeSuite('one Postgres', V0_2);

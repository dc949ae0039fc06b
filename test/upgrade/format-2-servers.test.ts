// In a file of its own, since it is the longest and so runs beside the others.
import { V0_2 } from './releases.ts';
import { upgradeSuite } from './suite.ts';

upgradeSuite('real servers', V0_2);

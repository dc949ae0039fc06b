// The way in to visitors: users whom Recado makes for any page, and the limits on them.
export { countsTable, createVisitorCounts } from './counts.ts';
export { MAX_VISITOR_CHARS, VisitorLimits } from './limits.ts';
export { newVisitor, returningVisitor } from './secrets.ts';

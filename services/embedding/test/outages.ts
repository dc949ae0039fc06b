import { Outage } from '@recado/platform';

/** Lets every call through, and takes every failure for an outage. */
export const withoutMemory = {
  call: (_dependency, _caller, call) => call().catch((error) => Promise.reject(new Outage(error.message, 0))),
};

export const withoutBudgets = { findWithinBudget: (find) => find([]) };

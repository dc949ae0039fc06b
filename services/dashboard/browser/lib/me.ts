import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Me } from '../../src/views/index.ts';

export const SignedIn = createContext<Me>(undefined as never);

/** Who is signed in. `roles.includes('manager')` holds for an admin too. The server checks again on every request. */
export const useMe = (): Me => useContext(SignedIn);

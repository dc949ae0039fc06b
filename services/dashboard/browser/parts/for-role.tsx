import type { Role } from '@recado/contracts';
import type { ComponentChildren, VNode } from 'preact';
import { useMe } from '../lib/me.ts';

/** Hides a link or a button from those whom the server would refuse. */
export const ForRole = ({ least, children }: { least: Role; children: ComponentChildren }): VNode => (
  <>{useMe().roles.includes(least) && children}</>
);

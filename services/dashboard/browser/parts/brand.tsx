import type { VNode } from 'preact';
import { urlOf } from '../lib/api.ts';

export const Brand = (): VNode => (
  <span class="brand">
    <img src={urlOf('/logo.svg')} alt="" width={26} height={26} />
    Recado
  </span>
);

import type { Delivery } from '@recado/contracts';
import type { VNode } from 'preact';

const WORDS: Record<Delivery['status'], [label: string, tone?: string]> = {
  pending: ['Sending…'],
  sent: ['Sent'],
  delivered: ['Delivered'],
  read: ['Read', 'good'],
  failed: ['Not delivered', 'bad'],
  expired: ['Not delivered in time', 'bad'],
  suppressed: ['Not sent', 'bad'],
};

export function DeliveryState({ status, detail }: Delivery): VNode {
  const [label, tone] = WORDS[status];
  return (
    <span class={tone}>
      {label}
      {detail && ` (${detail})`}
    </span>
  );
}

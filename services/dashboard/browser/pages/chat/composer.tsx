import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { post, randomId } from '../../lib/api.ts';
import { submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { Outcome } from '../../parts/states.tsx';

export interface Message {
  id: string;
  text: string;
}

export function Composer({ ids, onSent }: { ids: SessionIds; onSent(message: Message): void }): VNode {
  const action = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  /** A message whose sending failed keeps its id, so that sending it again cannot have it answered twice. */
  const unsent = useRef<Message | undefined>(undefined);
  useEffect(() => field.current?.focus({ preventScroll: true }), []);

  function send(event: SubmitEvent): void {
    const { text = '' } = submitted(event);
    if (!text.trim()) return;
    action.run(async () => {
      const message = unsent.current?.text === text ? unsent.current : { id: randomId(), text };
      unsent.current = message;
      await post('/api/message', { ...ids, ...message });
      unsent.current = undefined;
      if (field.current) field.current.value = field.current.value.replace(text, '');
      onSent(message);
      return undefined;
    });
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    field.current?.form?.requestSubmit();
  }

  return (
    <form class="composer" onSubmit={send}>
      <Outcome of={action} />
      <textarea
        ref={field}
        name="text"
        rows={1}
        aria-label="Message"
        placeholder="Write a message"
        onKeyDown={sendOnEnter}
      />
      <button type="submit" class="primary">
        Send
      </button>
    </form>
  );
}

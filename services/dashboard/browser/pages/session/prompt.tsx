import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { urlOf } from '../../lib/api.ts';
import { counted } from '../../lib/format.ts';
import { queryString } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { Loaded } from '../../parts/states.tsx';

interface Props {
  ids: SessionIds;
  eventId: string;
  onClose(): void;
}

export function PromptDialog({ ids, eventId, onClose }: Props): VNode {
  const view = useView('/api/prompt/text', { ...ids, eventId });
  return (
    <Dialog title="What the model was given" isWide onClose={onClose}>
      <div class="row spread">
        <span class="muted">{view.data?.model}</span>
        <span class="row">
          <button type="button" onClick={onClose}>
            Close
          </button>
          <a href={urlOf(`/api/prompt${queryString({ ...ids, eventId })}`)} download="prompt.json">
            Save as JSON
          </a>
        </span>
      </div>
      <Loaded view={view}>
        {({ instruction, tools, toolsOff, contents }) => (
          <>
            <Piece label="instruction" text={instruction ?? 'Not kept, since it may hold temp: state.'} />
            <details>
              <summary>
                {counted(tools.length, 'tool')}
                {toolsOff && ', which it was told not to call'}
              </summary>
              {tools.map((tool) => (
                <Piece key={tool.label} {...tool} />
              ))}
            </details>
            {contents.map((part, index) => (
              <Piece key={index} {...part} />
            ))}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

const Piece = ({ label, text }: { label: string; text: string }): VNode => (
  <div>
    <span class="who">{label}</span>
    <pre dir="auto">{text}</pre>
  </div>
);

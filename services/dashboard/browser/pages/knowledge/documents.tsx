import type { VNode } from 'preact';
import type { Views } from '../../../src/views/index.ts';
import { counted } from '../../lib/format.ts';
import { go, linkTo, type Params, submitted } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Finder } from '../../parts/finder.tsx';
import { OffsetPager } from '../../parts/pager.tsx';
import { Badge, Empty, Loaded } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Ago } from '../../parts/times.tsx';

export function Documents({ place, version }: { place: Params; version: number }): VNode {
  const { app, text, offset } = place;
  const view = useView('/api/knowledge', { app, text, offset }, { version });
  const find = (event: SubmitEvent): void =>
    go('knowledge', { ...place, ...submitted(event), offset: undefined });
  return (
    <>
      <div class="row spread">
        <Finder text={text} label="Part of a title or a name" onSubmit={find} />
        {view.data && <p class="muted">{counted(view.data.total, 'document')}</p>}
      </div>
      <Loaded view={view}>
        {({ documents, ...paging }) => (
          <>
            {documents.length > 0 && <DocumentTable documents={documents} place={place} />}
            {paging.total === 0 && (
              <Empty icon="knowledge" title={text ? 'No document matches' : 'No documents yet'}>
                {text
                  ? 'To search their text, try a question above.'
                  : 'Upload a PDF, Word, HTML, Markdown or CSV file, or write a document here.'}
              </Empty>
            )}
            <OffsetPager page="knowledge" place={place} {...paging} />
          </>
        )}
      </Loaded>
    </>
  );
}

const DocumentTable = ({
  documents,
  place,
}: Pick<Views['/api/knowledge'], 'documents'> & { place: Params }): VNode => (
  <Table class="documents" columns={[['Document'], ['Length', 'numeric'], ['Changed', 'numeric']]}>
    {documents.map(({ docId, title, chars, changedAt, config }) => (
      <tr key={docId}>
        <td class="wide">
          <p class="clipped">
            <a href={linkTo('knowledge', { ...place, doc: docId })}>
              <bdi>{title || docId}</bdi>
            </a>
          </p>
          <p class="row">
            {title && title !== docId && <span class="muted small clipped">{docId}</span>}
            {config === 'unchanged' && <Badge>From the config</Badge>}
            {config === 'edited' && <Badge tone="warn">Edited until the next start</Badge>}
          </p>
        </td>
        <td class="numeric muted">{counted(chars, 'character')}</td>
        <td class="numeric muted">{changedAt > 0 && <Ago at={changedAt} />}</td>
      </tr>
    ))}
  </Table>
);

import type { TemplateForm } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { go, linkTo, submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { Select } from '../../parts/fields.tsx';
import { Page } from '../../parts/page.tsx';
import { Loaded } from '../../parts/states.tsx';
import { NoTemplates } from './page.tsx';
import { asShown } from './schema.ts';
import { RefusalNotice, SettingsFields } from './settings-form.tsx';

export function NewAppPage(): VNode {
  const templates = useView('/api/templates');
  return (
    <Page title="New app" about={<a href={linkTo('apps')}>All apps</a>}>
      <Loaded view={templates}>
        {(all) => (all.length > 0 ? <NewApp templates={all} /> : <NoTemplates />)}
      </Loaded>
    </Page>
  );
}

function NewApp({ templates }: { templates: TemplateForm[] }): VNode {
  const [template, setTemplate] = useState<string>();
  const [settings, setSettings] = useState<unknown>({});
  const action = useAction();
  const form = (templates.find(({ name }) => name === template) ?? templates[0]) as TemplateForm;

  function create(event: SubmitEvent): void {
    const app = submitted(event).app?.trim();
    action.run(async () => {
      await post('/api/app/save', {
        app,
        template: form.name,
        settings: asShown(form, settings),
        basedOn: 0,
      });
      go('apps', { app });
    });
  }

  return (
    <form class="card stack app-editor" onSubmit={create}>
      <div class="fields">
        <label class="wide">
          The app's name, as addresses and reports will have it
          <input name="app" maxLength={255} autocomplete="off" required />
        </label>
        <Select
          label="Template"
          options={templates.map(({ name }) => name)}
          chosen={form.name}
          onChoose={setTemplate}
        />
      </div>
      <SettingsFields key={form.name} {...{ form, settings }} refusal={action.error} onChange={setSettings} />
      <footer class="stack">
        <RefusalNotice form={form} refusal={action.error} />
        <div class="row end">
          <button type="submit" class="primary" disabled={action.busy}>
            Add the app
          </button>
        </div>
      </footer>
    </form>
  );
}

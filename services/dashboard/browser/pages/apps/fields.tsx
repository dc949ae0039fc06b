// The form of a template's settings. A setting's kind decides its field, and groups and lists hold further fields.
import type { TemplateForm } from '@recado/contracts';
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { useMe } from '../../lib/me.ts';
import { useCounter } from '../../lib/use-counter.ts';
import { Badge } from '../../parts/states.tsx';
import { Input, type ValueProps } from './inputs.tsx';
import { isObject, itemOf, membersOf, type Setting } from './schema.ts';

interface FormState {
  form: TemplateForm;
  /** The paths of the secrets that are set. */
  secrets: string[];
  /** By path. */
  faults: Map<string, string>;
}

export const Form = createContext<FormState>(undefined as never);

interface Props extends ValueProps {
  /** More for the field's heading, such as the button that removes it from its list. */
  children?: ComponentChildren;
}

const isWithin = (path: string, outer: string): boolean => `${path}.`.startsWith(`${outer}.`);

export function Field({ setting, value, onChange, children }: Props): VNode {
  const { form, secrets, faults } = useContext(Form);
  const { kind, path, label, schema, isRequired, isNullable } = setting;
  const id = useId();
  const { role } = useMe();
  const isLocked = role !== 'admin' && form.adminPaths.includes(path);
  const isSecret = form.secretPaths.includes(path);
  const isSet = secrets.includes(path);
  const isRemoved = isSecret && value === null;
  const hasParts = kind === 'group' || kind === 'list';
  // A secret with parts is replaced as a whole, so its fields appear only when that is asked for.
  const isOptional =
    isSecret || (kind === 'group' && path !== '' && (isNullable || !isRequired) && !schema.default);
  const isClosed = isRemoved || (hasParts && isOptional && !value);
  const fault = [...faults].find(([at]) => (hasParts && !isClosed ? at === path : isWithin(at, path)))?.[1];
  const Label = hasParts ? 'strong' : 'label';

  return (
    <fieldset class={`setting ${kind}`} disabled={isLocked} aria-label={hasParts ? label : undefined}>
      <div class="row">
        {path !== '' && <Label {...(!hasParts && { for: id })}>{label}</Label>}
        {!isRequired && !isSecret && !hasParts && kind !== 'boolean' && schema.default === undefined && (
          <span class="muted small">optional</span>
        )}
        {isSecret && (
          <Badge tone={isRemoved ? 'warn' : isSet ? 'good' : 'plain'}>
            {isRemoved ? 'Will be removed' : isSet ? 'Secret, set' : 'Secret, not set'}
          </Badge>
        )}
        {form.adminPaths.includes(path) && <Badge>Only for admins</Badge>}
        {hasParts && isOptional && !isRemoved && (
          <SmallButton
            action={value ? (isSet ? 'Keep' : 'Remove') : isSet ? 'Replace' : 'Add'}
            of={setting}
            onClick={() => onChange(value ? undefined : kind === 'list' ? [] : {})}
          />
        )}
        {isSecret && isSet && !isRequired && (
          <SmallButton
            action={isRemoved ? 'Keep' : 'Remove'}
            of={setting}
            onClick={() => onChange(isRemoved ? undefined : null)}
          />
        )}
        {children}
      </div>
      {!isClosed && kind === 'group' && <Members {...{ setting, value, onChange }} />}
      {!isClosed && kind === 'list' && <Items {...{ setting, value, onChange }} />}
      {!isClosed && !hasParts && (
        <Input
          {...{ setting, value, onChange }}
          isSecret={form.secretPaths.some((secret) => isWithin(path, secret))}
          placeholder={isSet ? 'Leave it empty to keep it' : undefined}
          attributes={{ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': fault !== undefined }}
        />
      )}
      <div id={`${id}-notes`} class="notes small">
        {fault && <p class="bad">{fault}</p>}
        {schema.description && <p class="muted">{schema.description}</p>}
      </div>
    </fieldset>
  );
}

function Members({ setting, value = setting.schema.default, onChange }: ValueProps): VNode {
  const { form } = useContext(Form);
  const values = isObject(value) ? value : {};
  return (
    <div class="parts">
      {membersOf(form, setting).map((member) => (
        <Field
          key={member.name}
          setting={member}
          value={values[member.name]}
          onChange={(inner) => onChange({ ...values, [member.name]: inner })}
        />
      ))}
    </div>
  );
}

function Items({ setting, value = setting.schema.default, onChange }: ValueProps): VNode {
  const { form } = useContext(Form);
  // A removal moves the later items up, so their controls are made anew.
  const [removals, countRemoval] = useCounter();
  const items: unknown[] = Array.isArray(value) ? value : [];
  function remove(at: number): void {
    onChange(items.toSpliced(at, 1));
    countRemoval();
  }
  return (
    <div class="parts">
      {items.map((item, at) => (
        <Field
          key={`${removals}-${at}`}
          setting={itemOf(form, setting, at)}
          value={item}
          onChange={(inner) => onChange(items.with(at, inner))}
        >
          <SmallButton action="Remove" of={itemOf(form, setting, at)} onClick={() => remove(at)} />
        </Field>
      ))}
      <div>
        <SmallButton
          action="Add"
          of={itemOf(form, setting, items.length)}
          onClick={() => onChange([...items, undefined])}
        />
      </div>
    </div>
  );
}

const SmallButton = ({ action, of, onClick }: { action: string; of: Setting; onClick(): void }): VNode => (
  <button type="button" class="slim" aria-label={`${action} ${of.label}`} onClick={onClick}>
    {action}
  </button>
);

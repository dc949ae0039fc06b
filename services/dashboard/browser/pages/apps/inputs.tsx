// The controls for single values. Each reads its value once, so that what is being typed is never rewritten.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Setting } from './schema.ts';

export interface ValueProps {
  setting: Setting;
  value: unknown;
  /** Undefined leaves the setting out. */
  onChange(value: unknown): void;
}

interface Props extends ValueProps {
  isSecret: boolean;
  placeholder?: string;
  /** These tie the control to its label and its notes. */
  attributes: { id: string; 'aria-describedby': string; 'aria-invalid': boolean };
}

/** A text that may be longer than this, and has no fixed form, gets a box that grows with it. */
const LINE_CHARS = 255;

export function Input({ setting, value, onChange, isSecret, placeholder, attributes }: Props): VNode {
  const { kind, schema, isRequired, isNullable } = setting;
  const [first] = useState(value === undefined ? schema.default : value);
  const fallback = typeof schema.default === 'object' ? JSON.stringify(schema.default) : schema.default;
  const common = { ...attributes, placeholder: placeholder ?? String(fallback ?? '') };
  const firstText = String(first ?? '');
  const onText = ({ currentTarget: { value: text } }: { currentTarget: { value: string } }): void =>
    onChange(text || (isRequired && !isNullable && !isSecret ? '' : undefined));

  switch (kind) {
    case 'boolean':
      return (
        <input
          {...attributes}
          type="checkbox"
          defaultChecked={first === true}
          onChange={({ currentTarget }) => onChange(currentTarget.checked)}
        />
      );
    case 'choice': {
      const options = schema.enum ?? [];
      return (
        <select
          {...attributes}
          value={options.indexOf(value ?? schema.default)}
          onChange={({ currentTarget }) => onChange(options[Number(currentTarget.value)])}
        >
          {schema.default === undefined && <option value={-1}>{isRequired ? 'Choose one' : 'None'}</option>}
          {options.map((option, at) => (
            <option key={at} value={at}>
              {String(option)}
            </option>
          ))}
        </select>
      );
    }
    case 'number':
      return (
        <input
          {...common}
          type="number"
          step="any"
          defaultValue={firstText}
          onInput={({ currentTarget: { value } }) => onChange(value === '' ? undefined : Number(value))}
        />
      );
    case 'text':
      if (isSecret) return <SecretText {...common} onInput={onText} defaultValue={firstText} />;
      return schema.format ||
        schema.pattern ||
        (schema.maxLength ?? Number.POSITIVE_INFINITY) <= LINE_CHARS ? (
        <input {...common} autocomplete="off" defaultValue={firstText} onInput={onText} />
      ) : (
        <textarea {...common} dir="auto" defaultValue={firstText} onInput={onText} />
      );
    default:
      return (
        <textarea
          {...common}
          class="json"
          spellcheck={false}
          placeholder={common.placeholder || 'JSON'}
          defaultValue={JSON.stringify(first, null, 2)}
          onInput={({ currentTarget }) => readJson(currentTarget, onChange)}
        />
      );
  }
}

/** A secret is not in a password field, which a browser would fill with a sign-in, and which drops the line breaks of a private key. */
const SecretText = (
  props: Props['attributes'] & {
    defaultValue: string;
    onInput(event: { currentTarget: { value: string } }): void;
  },
): VNode => <textarea {...props} class="secret" autocomplete="off" autocapitalize="off" spellcheck={false} />;

/** The browser does not submit the form while the text is not JSON. */
function readJson(box: HTMLTextAreaElement, onChange: ValueProps['onChange']): void {
  try {
    onChange(box.value.trim() === '' ? undefined : JSON.parse(box.value));
    box.setCustomValidity('');
  } catch {
    box.setCustomValidity('This is not valid JSON.');
  }
}

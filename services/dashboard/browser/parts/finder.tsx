import type { VNode } from 'preact';

interface Props {
  text?: string;
  label: string;
  onSubmit(event: SubmitEvent): void;
}

/** A search by part of an id. Its one field is named `text`. */
export const Finder = ({ text, label, onSubmit }: Props): VNode => (
  <form class="row finder" onSubmit={onSubmit}>
    <input
      key={text}
      name="text"
      type="search"
      defaultValue={text}
      maxLength={255}
      aria-label={label}
      placeholder={label}
    />
    <button type="submit">Find</button>
  </form>
);

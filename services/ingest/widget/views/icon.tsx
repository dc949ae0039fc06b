import type { JSX } from 'preact';

const PATHS = {
  chat: 'M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8 9h8M8 12.5h5',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M6 9l6 6 6-6',
  compose: 'M11 5H7a3 3 0 0 0-3 3v9a3 3 0 0 0 3 3h9a3 3 0 0 0 3-3v-4M10 14l.8-3.3L18 3.5 20.5 6l-7.2 7.2z',
  send: 'M12 19V5M6 11l6-6 6 6',
  stop: 'M8 8h8v8H8zM10 10h4v4h-4zM12 11v2',
  attach:
    'M19.5 11.5l-7.3 7.3a4.6 4.6 0 0 1-6.5-6.5l7.6-7.6a3.1 3.1 0 0 1 4.4 4.4l-7.5 7.5a1.5 1.5 0 0 1-2.2-2.2l6.8-6.8',
  file: 'M13 3H8a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h9a2 2 0 0 0 2-2V9zM13 3v6h6',
  person: 'M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM5 20a7 5 0 0 1 14 0',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clock: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 7v5l3 2',
};

type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): JSX.Element => (
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

interface ButtonProps {
  icon: IconName;
  label: string;
  class?: string;
  disabled?: boolean;
  onClick(): void;
}

export const IconButton = ({ icon, label, class: more = '', ...rest }: ButtonProps): JSX.Element => (
  <button type="button" class={`icon ${more}`} aria-label={label} title={label} {...rest}>
    <Icon name={icon} />
  </button>
);

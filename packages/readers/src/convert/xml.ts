// Helpers for the XML in a Word file. Names are compared without their prefix, which each program is free to choose.
import { XmlElement } from '@rgrove/parse-xml';

export type Xml = XmlElement;

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1);

export const localName = ({ name }: Xml): string => unprefixed(name);

export const elements = (parent: Xml | undefined, name?: string): Xml[] =>
  (parent?.children ?? []).filter(
    (node): node is Xml => node instanceof XmlElement && (name === undefined || localName(node) === name),
  );

/** The first element down this path of names. */
export const child = (parent: Xml | undefined, ...path: string[]): Xml | undefined =>
  path.reduce((found, name) => elements(found, name)[0], parent);

export const attribute = (element: Xml | undefined, wanted: string): string | undefined =>
  Object.entries(element?.attributes ?? {}).find(([name]) => unprefixed(name) === wanted)?.[1];

/** The `val` of the element down this path. */
export const setting = (parent: Xml | undefined, ...path: string[]): string | undefined =>
  attribute(child(parent, ...path), 'val');

/** A switch is on if its element is there, unless its `val` says otherwise. */
export const isOn = (element: Xml | undefined): boolean =>
  element !== undefined && !/^(0|false|off)$/.test(setting(element) ?? '');

export const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The element's own tags and attributes, around other content. */
export function withContent({ name, attributes }: Xml, content: string): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${written.join('')}>${content}</${name}>`;
}

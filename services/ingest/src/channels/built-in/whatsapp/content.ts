// What one WhatsApp message holds: words, a file, and things that are spelled out.
import { z } from 'zod';
import { type Content, lines, location, mention, present, quotation } from '../../text/message.ts';
import { optional, Text } from '../fields.ts';

const Amount = optional(z.union([z.number(), z.string()]));
const Media = optional(z.object({ id: z.string(), mime_type: Text, caption: Text, filename: Text }));
const Tapped = optional(z.object({ id: z.string(), title: z.string(), description: Text }));

const CartItem = z.object({
  product_retailer_id: Text,
  quantity: Amount,
  item_price: Amount,
  currency: Text,
});

export const Body = z.object({
  type: z.string().max(64),
  text: optional(z.object({ body: z.string() })),
  audio: Media,
  image: Media,
  video: Media,
  document: Media,
  location: optional(
    z.object({ latitude: z.coerce.number(), longitude: z.coerce.number(), name: Text, address: Text }),
  ),
  contacts: optional(
    z.array(
      z.object({
        name: optional(z.object({ formatted_name: Text })),
        phones: optional(z.array(z.object({ phone: Text }))),
      }),
    ),
  ),
  interactive: optional(
    z.object({
      button_reply: Tapped,
      list_reply: Tapped,
      nfm_reply: optional(z.object({ response_json: z.string() })),
    }),
  ),
  button: optional(z.object({ text: z.string() })),
  order: optional(z.object({ catalog_id: Text, text: Text, product_items: z.array(CartItem) })),
});
export type Body = z.infer<typeof Body>;

export const Product = optional(z.object({ catalog_id: Text, product_retailer_id: z.string() }));
export const Referral = optional(z.object({ headline: Text, body: Text, source_url: Text }));

export function readBody(body: Body): Content {
  const { type, text, location: place, contacts = [], interactive, button, order } = body;
  const media = body.audio ?? body.image ?? body.video ?? body.document;
  const tapped = interactive?.button_reply ?? interactive?.list_reply;
  const form = interactive?.nfm_reply;
  return {
    text:
      media?.caption ??
      text?.body ??
      tapped?.description ??
      tapped?.title ??
      button?.text ??
      order?.text ??
      (form ? formAnswers(form.response_json) : ''),
    descriptions: present(
      place && location(place, place.name, place.address),
      ...contacts.map(({ name, phones = [] }) =>
        mention('A contact', name?.formatted_name, ...phones.map(({ phone }) => phone)),
      ),
      order && quotation('A cart', lines(...order.product_items.map(cartLine), inCatalogue(order))),
      form && '[The answers to a form]',
    ),
    attachments: media && [{ kind: type, name: media.filename, mimeType: media.mime_type, source: media.id }],
  };
}

const cartLine = ({
  product_retailer_id: id,
  quantity = 1,
  item_price: price,
  currency,
}: z.infer<typeof CartItem>): string =>
  present(
    `${quantity} ×`,
    id,
    price !== undefined && present(`at ${price}`, currency, 'each').join(' '),
  ).join(' ');

const inCatalogue = ({ catalog_id: id }: { catalog_id?: string }): string | undefined =>
  id && `from the catalogue ${id}`;

/** The form's token is the business's secret, and no answer. */
function formAnswers(json: string): string {
  try {
    const { flow_token: _token, ...answers } = z.record(z.string(), z.unknown()).parse(JSON.parse(json));
    return lines(
      ...Object.entries(answers).map(
        ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
      ),
    );
  } catch {
    return json;
  }
}

export const aboutProduct = (product: NonNullable<z.infer<typeof Product>>): string =>
  mention('About a product', product.product_retailer_id, inCatalogue(product));

export const aboutAdvertisement = ({
  headline,
  body,
  source_url,
}: NonNullable<z.infer<typeof Referral>>): string =>
  quotation('Written after tapping an advertisement', lines(headline, body, source_url));

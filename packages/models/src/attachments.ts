import type { Part } from '@recado/contracts';
import type { Prompt } from './chat.ts';

export const COMMON_IMAGE = /^image\/(png|jpeg|webp|gif)$/;
export const PDF = 'application/pdf';

/** ADK for Python writes the URL-safe alphabet, which only Gemini reads. */
export const standardBase64 = (data: string): string => Buffer.from(data, 'base64').toString('base64');

/** What a tool returned beside its JSON. */
export const attachedTo = ({ functionResponse }: Part): Part[] => (functionResponse?.parts ?? []) as Part[];

/** Moves attachments that a provider cannot take inside a tool's response to a user message after the responses. */
export function withAttachmentsApart(
  contents: Prompt['contents'],
  staysInside: (mimeType: string) => boolean = () => false,
): Prompt['contents'] {
  const stays = ({ inlineData }: Part): boolean => staysInside(inlineData?.mimeType ?? '');
  return contents.flatMap((content) => {
    const apart: Part[] = [];
    const parts = content.parts.map((part) => {
      const { functionResponse } = part;
      const moved = attachedTo(part).filter((attachment) => !stays(attachment));
      if (!functionResponse || moved.length === 0) return part;
      apart.push({ text: `[Returned by the tool ${functionResponse.name}, not sent by the user]` }, ...moved);
      const inside = attachedTo(part).filter(stays);
      return { functionResponse: { ...functionResponse, parts: inside.length > 0 ? inside : undefined } };
    });
    return apart.length > 0
      ? [
          { ...content, parts },
          { role: 'user' as const, parts: apart },
        ]
      : [content];
  });
}

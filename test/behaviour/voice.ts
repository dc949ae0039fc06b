import { say } from '@recado/testing';

/** A recording that the stand-in transcriber hears as these words. */
export const voiceNote = (words) => ({
  inlineData: { mimeType: 'audio/ogg; codecs=opus', data: Buffer.from(`OggS${words}`).toString('base64') },
});

export const isTranscription = ({ model }) => model === 'gemini-ears';

export const spokenIn = ({ request }) =>
  Buffer.from(request.contents[0].parts.at(-1).inlineData.data, 'base64').toString().slice('OggS'.length);

/** A script for the app `listening`, whose transcriber hears well. */
export const hearing = (script) => (asked) => (isTranscription(asked) ? say(spokenIn(asked)) : script(asked));

export const transcribed = ({ asked }) => asked.filter(isTranscription).map(spokenIn);

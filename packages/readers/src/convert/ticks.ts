export const checkBox = (isTicked: boolean): string => (isTicked ? '☒' : '☐');

/** The ticks and boxes of the Wingdings font, by the private-use characters that Word and PDF files give them. */
export const WINGDINGS_TICKS: Record<string, string> = {
  '\uf0a8': '☐',
  '\uf0fb': '✗',
  '\uf0fc': '✓',
  '\uf0fd': '☒',
  '\uf0fe': '☑',
};

/** The same for each symbol font, by its name. */
export const TICKS_BY_FONT = new Map<string | undefined, Record<string, string>>([
  ['Wingdings', WINGDINGS_TICKS],
  [
    'Wingdings 2',
    { '\uf04f': '✗', '\uf050': '✓', '\uf052': '☑', '\uf053': '☒', '\uf054': '☒', '\uf0a3': '☐' },
  ],
]);

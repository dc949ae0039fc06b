type Rgb = [number, number, number];

/** Black or white, whichever has more contrast by WCAG. That is at least 4.58 to 1, for any colour. */
export function textColorOn(rgb: Rgb): string {
  const [red, green, blue] = rgb
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)) as Rgb;
  const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  return (luminance + 0.05) / 0.05 > 1.05 / (luminance + 0.05) ? '#000' : '#fff';
}

/** Any CSS colour, as it looks on white. */
export function toRgb(color: string): Rgb {
  const context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  for (const layer of ['#fff', color]) {
    context.fillStyle = layer;
    context.fillRect(0, 0, 1, 1);
  }
  return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)] as Rgb;
}

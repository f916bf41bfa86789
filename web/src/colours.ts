export type Rgb = readonly [number, number, number];

export function rgbOf(colour: number): Rgb {
  return [(colour >> 16) / 255, ((colour >> 8) & 255) / 255, (colour & 255) / 255];
}

export function cssOf(colour: number | Rgb): string {
  const parts = typeof colour === "number" ? rgbOf(colour) : colour;
  return `rgb(${parts.map((part) => Math.round(part * 255)).join(" ")})`;
}

const ZERO = rgbOf(0x3a4152);
const BELOW = rgbOf(0x3fb4ff);
const ABOVE = rgbOf(0xffa32e);

/** Blue through grey to orange, for -1 to 1. */
export function heat(value: number): Rgb {
  const share = Math.min(1, Math.abs(value)) ** 0.75;
  const end = value < 0 ? BELOW : ABOVE;
  const mix = (part: number): number => ZERO[part] + (end[part] - ZERO[part]) * share;
  return [mix(0), mix(1), mix(2)];
}

/** The largest size among the values, and never zero. */
export function largest(values: Float32Array): number {
  return values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6);
}

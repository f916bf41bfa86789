// What the colours mean, and how many bricks have each.
import { cssOf, heat, largest, type Rgb } from "../colours.ts";
import { byId, make } from "../dom.ts";
import type { Frame } from "../protocol.ts";

/** With more kinds than this, those that no brick has are left out. */
const ROOM = 12;

function entry(colour: number | Rgb, name: string, figure: string): HTMLElement {
  const swatch = make("i");
  swatch.style.background = cssOf(colour);
  const item = make("li", swatch, make("span", name), make("b", figure));
  item.title = name;
  item.classList.toggle("unused", figure === "0");
  return item;
}

function kindEntries({ legend, kinds }: Frame): HTMLElement[] {
  const counts = legend.map(() => 0);
  for (const kind of kinds) {
    counts[kind]++;
  }
  return legend.flatMap(({ colour, name }, at) =>
    counts[at] > 0 || legend.length <= ROOM ? [entry(colour, name, String(counts[at]))] : [],
  );
}

function shadeEntries(shades: Float32Array): HTMLElement[] {
  const scale = largest(shades);
  return [-1, 0, 1].map((end) => entry(heat(end), (end * scale).toFixed(2), ""));
}

export function showLegend(frame: Frame): void {
  byId("legend").replaceChildren(
    ...(frame.shades ? shadeEntries(frame.shades) : kindEntries(frame)),
  );
  const lines = frame.scene.mode === "classify" ? [] : frame.series;
  byId("series").replaceChildren(...lines.map(({ colour, name }) => entry(colour, name, "")));
}

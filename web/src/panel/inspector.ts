// The selected brick: its state, and what each face hears, as strips of colour.
import { cssOf, heat, largest } from "../colours.ts";
import { byId, make, setText, sketch } from "../dom.ts";
import type { Frame, Strip } from "../protocol.ts";

const CELL = 16;
const HEIGHT = 15;
const MOST_WIDTH = 2048;

function row({ label, note, values, kinds }: Strip, scale: number): HTMLElement {
  if (values.length === 0) {
    return make("div", label, make("span", note));
  }
  const canvas = make("canvas");
  const pen = sketch(canvas, Math.min(values.length * CELL, MOST_WIDTH), HEIGHT);
  pen.scale(Math.min(1, MOST_WIDTH / (values.length * CELL)), 1);
  values.forEach((value, at) => {
    pen.fillStyle = cssOf(heat(value / scale));
    pen.fillRect(at * CELL, 0, CELL - 1, HEIGHT - (kinds ? 4 : 0));
    if (kinds) {
      pen.fillStyle = cssOf(kinds[at].colour);
      pen.fillRect(at * CELL, HEIGHT - 3, CELL - 1, 3);
    }
  });
  canvas.title = Array.from(
    values,
    (value, at) => `${kinds?.[at].name ?? ""} ${value.toFixed(2)}`,
  ).join(",");
  canvas.setAttribute("role", "img");
  return make("div", label, canvas);
}

export function showInspector({ probe, legend, rule }: Frame): void {
  const opening = byId("inspector").hidden && probe;
  byId("inspector").hidden = !probe;
  if (!probe) {
    return;
  }
  const strips = [...probe.state, ...probe.faces];
  const scale = rule.bound || Math.max(...strips.map((strip) => largest(strip.values)));
  setText("probe-title", `Brick at ${probe.cell.join(", ")}: ${legend[probe.kind].name}`);
  byId("probe-state").replaceChildren(...probe.state.map((strip) => row(strip, scale)));
  byId("probe-faces").replaceChildren(...probe.faces.map((strip) => row(strip, scale)));
  if (opening) {
    byId("inspector").scrollIntoView({ block: "nearest" });
  }
}

// Shapes to start from, each with a small isometric picture.
import { boxAround, type Cell, cellsOf } from "../cells.ts";
import type { Client } from "../client.ts";
import { cssOf, rgbOf } from "../colours.ts";
import { byId, make, sketch, tell } from "../dom.ts";
import type { Exhibit } from "../protocol.ts";

const WIDTH = 60;
const HEIGHT = 48;
const LARGEST_BRICK = 9;

/** The three faces that the stage's camera first sees, each with its light and its corners. */
// biome-ignore format: a row for each face
const SIDES: [number, Cell[]][] = [
  [1, [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]],
  [0.76, [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]]],
  [0.56, [[0, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]]],
];

/** Right, down and toward the eye. */
function flatten([x, y, z]: Cell): Cell {
  return [(y - x) * 0.866, (x + y) * 0.5 - z, x + y + z];
}

function picture({ bricks, colour }: Exhibit): HTMLCanvasElement {
  const canvas = make("canvas");
  const pen = sketch(canvas, WIDTH, HEIGHT);
  const places = cellsOf(bricks)
    .map(flatten)
    .sort((a, b) => a[2] - b[2]);
  const { low, high } = boxAround(places);
  const scale = Math.min(
    WIDTH / (high[0] - low[0] + 2),
    HEIGHT / (high[1] - low[1] + 2),
    LARGEST_BRICK,
  );
  pen.translate(WIDTH / 2, HEIGHT / 2);
  pen.scale(scale, scale);
  pen.translate(-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2);
  pen.lineWidth = 0.4 / scale;
  const [red, green, blue] = rgbOf(colour);
  for (const [x, y] of places) {
    for (const [light, corners] of SIDES) {
      pen.beginPath();
      for (const [dx, dy] of corners.map(flatten)) {
        pen.lineTo(x + dx, y + dy);
      }
      pen.fillStyle = pen.strokeStyle = cssOf([red * light, green * light, blue * light]);
      pen.fill();
      pen.stroke();
    }
  }
  return canvas;
}

/** `page` counts the presses of "Others". */
export async function showGallery(client: Client, page: number): Promise<void> {
  const buttons = (await client.call("gallery", page)).map((exhibit) => {
    const button = make("button", picture(exhibit), make("span", exhibit.name));
    button.addEventListener("click", async () =>
      tell(await client.call("put", exhibit.name, exhibit.bricks)),
    );
    return button;
  });
  byId("gallery").replaceChildren(...buttons);
}

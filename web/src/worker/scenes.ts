// Edits: each makes new bricks from old ones.
import {
  type Box,
  type Bricks,
  boxAround,
  bricksAt,
  type Cell,
  cellAt,
  cellsIn,
  cellsOf,
  countOf,
  FAULTY,
  flagsAt,
  holds,
  joined,
  moved,
  only,
  reflag,
  SILENCED,
  tidy,
} from "../cells.ts";
import type { Lesion, Mode, Scene } from "../protocol.ts";
import { type Engine, points } from "./engine.ts";

/** An intact shape. A repair's target starts at the origin, as the engine needs. */
export function freshScene(mode: Mode, name: string, shape: Bricks): Scene {
  const bricks = reflag(shape, () => 0);
  return atOrigin({ mode, name, bricks, target: mode === "classify" ? new Int32Array() : bricks });
}

export function atOrigin(scene: Scene): Scene {
  if (scene.mode === "classify") {
    return scene;
  }
  const [x, y, z] = boxAround(cellsOf(scene.target)).low;
  const [bricks, target] = [scene.bricks, scene.target].map((rows) =>
    tidy(moved(rows, [-x, -y, -z])),
  );
  return { ...scene, bricks, target };
}

/** What the page opens with: a few clicks make it a chair. */
export function smallTable(): Bricks {
  const last = 4;
  const cube = bricksAt(cellsIn({ low: [0, 0, 0], high: [last, last, last] }));
  return only(cube, ([x, y, z]) => z === last || (x % last === 0 && y % last === 0));
}

export function added(bricks: Bricks, box: Box): Bricks {
  return joined(bricks, bricksAt(cellsIn(box)));
}

export function removed(bricks: Bricks, box: Box): Bricks {
  return only(bricks, (cell) => !holds(box, cell));
}

/** Wakes the bricks in the box if all are silent, and else silences them. */
export function silenced(bricks: Bricks, box: Box): Bricks {
  const inside = (row: number): boolean => holds(box, cellAt(bricks, row));
  const awake = only(bricks, (_, row) => inside(row) && flagsAt(bricks, row) === 0);
  return reflag(bricks, (flags, row) => (inside(row) ? (awake.length ? SILENCED : 0) : flags));
}

function without(bricks: Bricks, marks: ArrayBuffer): Bricks {
  const lost = new Uint8Array(marks);
  return only(bricks, (_, row) => !lost[row]);
}

/** Without a centre, it takes a random brick. */
export function cutOut(
  engine: Engine,
  bricks: Bricks,
  lesion: Lesion,
  centre: Cell | null,
): Bricks {
  const at = centre ?? cellAt(bricks, Math.floor(Math.random() * countOf(bricks)));
  return without(
    bricks,
    engine.get("cut_around", ...points(bricks), ...at, lesion.radius, lesion.cube),
  );
}

export function seedOf(engine: Engine, target: Bricks): Bricks {
  return without(target, engine.get("cut_to_seed", ...points(target)));
}

export function withFaults(engine: Engine, scene: Scene, share: number): Scene {
  const drawn = new Uint8Array(engine.get("draw_faults", ...points(scene.bricks), share));
  const flag = (flags: number, row: number): number =>
    (flags & ~FAULTY) | (drawn[row] ? FAULTY : 0);
  return { ...scene, bricks: reflag(scene.bricks, flag), faults: share };
}

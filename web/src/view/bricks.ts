// The bricks as they are drawn: each eases toward the colour that the last frame gave it.
import * as THREE from "three";
import { type Cell, cellsOf, FACES, flagsAt, keyOf, plus } from "../cells.ts";
import { heat, largest, rgbOf } from "../colours.ts";
import type { Frame } from "../protocol.ts";
import { arrows, edgeBit, halos, outlines, plainBricks, pools, roundBricks } from "./layers.ts";

/** Past this many bricks in sight, they lose their round edges, their glow and their easing. */
const MANY = 1500;
const EASING_SECONDS = 0.07;
const ARROW = [...rgbOf(0xfff6ea), 1];
const GHOST = [...rgbOf(0xaecbff), 0.34];

const FACE_KEYS = FACES.map(keyOf);
const EDGES = [0, 1, 2].flatMap((axis) =>
  [0, 1, 2, 3].map((signs) => {
    const next = FACES[((axis + 1) % 3) * 2 + (signs >> 1)];
    const last = FACES[((axis + 2) % 3) * 2 + (signs & 1)];
    return { key: keyOf(plus(next, last)), bit: edgeBit(axis, signs > 1, signs % 2 === 1) };
  }),
);

export interface Hit {
  cell: Cell;
  /** The empty cell in front of the face that was hit. */
  beside: Cell;
}

export class BrickView {
  readonly group = new THREE.Group();
  private readonly round = roundBricks();
  private readonly plain = plainBricks();
  private readonly glows = [halos(), pools()];
  private readonly arrows = arrows();
  private readonly ghosts = outlines(false);
  private bricks = this.round;
  /** Those with an open face, and their rows in the frame. */
  private shown: { cell: Cell; row: number }[] = [];
  private wanted = new Float32Array();
  private asks: Uint8Array = new Uint8Array();
  private revision = -1;

  constructor() {
    const layers = [this.round, this.plain, ...this.glows, this.arrows, this.ghosts];
    this.group.add(...layers.map((layer) => layer.mesh));
  }

  /** Returns whether the picture changes. */
  show(frame: Frame): boolean {
    const moved = frame.revision !== this.revision;
    const pointing = moved || frame.asks.some((faces, row) => faces !== this.asks[row]);
    this.revision = frame.revision;
    if (moved) {
      this.layOut(frame);
    }
    if (pointing) {
      this.point(frame);
    }
    return this.paint(frame) || pointing;
  }

  private layOut({ scene, missing }: Frame): void {
    const cells = cellsOf(scene.bricks);
    const taken = new Set(cells.map(keyOf));
    const before = new Map(this.shown.map(({ cell }, at) => [keyOf(cell), at]));
    const { place, tint } = this.bricks;
    this.shown = cells
      .map((cell, row) => ({ cell, row }))
      .filter(({ cell }) => FACE_KEYS.some((step) => !taken.has(keyOf(cell) + step)));
    this.bricks.resize(0);
    this.bricks = this.shown.length > MANY ? this.plain : this.round;
    this.bricks.resize(this.shown.length);
    this.wanted = new Float32Array(this.bricks.tint.length);
    this.shown.forEach(({ cell }, at) => {
      const key = keyOf(cell);
      const was = before.get(key);
      this.bricks.place.set(cell, at * 4);
      this.bricks.place[at * 4 + 3] = was === undefined ? 0.3 : place[was * 4 + 3];
      this.bricks.tint.set(
        was === undefined ? [1, 1, 1, 0] : tint.subarray(was * 4, was * 4 + 4),
        at * 4,
      );
      for (const edge of EDGES) {
        this.bricks.extra[at] += taken.has(key + edge.key) ? edge.bit : 0;
      }
    });
    for (const glow of this.glows) {
      glow.follow(this.round);
    }
    const ghosts = cellsOf(missing);
    this.ghosts.resize(ghosts.length);
    ghosts.forEach((cell, at) => {
      this.ghosts.place.set([...cell, 0.9], at * 4);
      this.ghosts.tint.set(GHOST, at * 4);
    });
  }

  private point({ asks }: Frame): void {
    this.asks = asks;
    const asking = this.shown.flatMap(({ cell, row }) =>
      FACES.flatMap((_, face) => ((asks[row] >> face) & 1 ? [{ cell, face }] : [])),
    );
    this.arrows.resize(asking.length);
    asking.forEach(({ cell, face }, at) => {
      this.arrows.place.set([...cell, 1], at * 4);
      this.arrows.tint.set(ARROW, at * 4);
      this.arrows.extra[at] = face;
    });
  }

  private paint({ scene, legend, kinds, shades }: Frame): boolean {
    const colours = legend.map((kind) => rgbOf(kind.colour));
    const scale = shades ? largest(shades) : 1;
    const before = this.wanted.slice();
    this.shown.forEach(({ row }, at) => {
      const silent = flagsAt(scene.bricks, row) !== 0;
      const shade = shades && !silent ? shades[row] / scale : null;
      this.wanted.set(shade === null ? colours[kinds[row]] : heat(shade), at * 4);
      this.wanted[at * 4 + 3] = silent ? 0 : Math.abs(shade ?? 1);
    });
    return this.wanted.some((value, at) => Math.abs(value - before[at]) > 1 / 512);
  }

  /** Moves on by some time, and returns whether there is further to go. */
  ease(seconds: number): boolean {
    const { place, tint } = this.bricks;
    const share = this.bricks === this.plain ? 1 : 1 - Math.exp(-seconds / EASING_SECONDS);
    let gap = 0;
    for (let at = 0; at < tint.length; at++) {
      tint[at] += (this.wanted[at] - tint[at]) * share;
      gap = Math.max(gap, Math.abs(this.wanted[at] - tint[at]));
    }
    for (let at = 3; at < place.length; at += 4) {
      place[at] += (1 - place[at]) * share;
    }
    for (const layer of [this.bricks, ...this.glows]) {
      layer.upload();
    }
    return gap > 1 / 256;
  }

  /** The first brick along a ray. */
  hit(ray: THREE.Ray): Hit | null {
    const box = new THREE.Box3();
    const centre = new THREE.Vector3();
    const point = new THREE.Vector3();
    const size = new THREE.Vector3(1, 1, 1);
    let nearest = Infinity;
    let hit: Hit | null = null;
    for (const { cell } of this.shown) {
      box.setFromCenterAndSize(centre.set(...cell), size);
      const distance = ray.intersectBox(box, point)?.distanceTo(ray.origin) ?? Infinity;
      if (distance < nearest) {
        const offset = point.sub(centre).toArray();
        const sizes = offset.map(Math.abs);
        const axis = sizes.indexOf(Math.max(...sizes));
        nearest = distance;
        hit = { cell, beside: plus(cell, FACES[axis * 2 + (offset[axis] > 0 ? 1 : 0)]) };
      }
    }
    return hit;
  }
}

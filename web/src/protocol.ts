// What the page and its worker say to each other.
import type { Bricks, Cell } from "./cells.ts";

export const MODES = ["classify", "learned", "blueprint"] as const;
export type Mode = (typeof MODES)[number];

/** What is on the table. It never changes once made, so undo keeps whole scenes. */
export interface Scene {
  readonly mode: Mode;
  readonly name: string;
  readonly bricks: Bricks;
  /** What a repair should arrive at. It is empty when classifying. */
  readonly target: Bricks;
  /** The fault rate at which its faulty bricks were drawn. */
  readonly faults?: number;
}

export interface Conditions {
  faults: number;
  drop: number;
  fireRate: number;
  /** Whether a brick is added wherever a face asks for one. */
  grow: boolean;
}

export interface Lesion {
  cube: boolean;
  radius: number;
}

/** A way for a brick to look: a class, or how a repair stands. */
export interface Kind {
  name: string;
  colour: number;
}

export interface RuleInfo {
  title: string;
  detail: string;
  hidden: number;
  /** The size of state that is drawn in full colour; 0 if states have no bound. */
  bound: number;
}

export interface Strip {
  label: string;
  note: string;
  values: Float32Array;
  /** What each value stands for, if anything. */
  kinds?: Kind[];
}

/** The selected brick, from the inside. */
export interface Probe {
  cell: Cell;
  kind: number;
  state: Strip[];
  faces: Strip[];
}

export interface Sample {
  step: number;
  /** One share for each of the frame's `series`. */
  shares: number[];
}

export interface Frame {
  scene: Scene;
  /** Rises when the bricks change. */
  revision: number;
  /** Rises when another shape is put on the table. */
  showing: number;
  /** Rises when the bricks start cold. */
  run: number;
  /** Rises when a model is loaded. */
  models: number;
  step: number;
  rule: RuleInfo;
  legend: Kind[];
  /** For each brick, its place in the legend. */
  kinds: Uint16Array;
  /** For each brick, a bit for each face that says that a brick is missing there. */
  asks: Uint8Array;
  /** For each brick, the hidden channel that is watched. */
  shades: Float32Array | null;
  /** What the target has and the bricks lack. */
  missing: Bricks;
  headline: Kind;
  summary: string;
  series: Kind[];
  /** One for each step since the frame before. */
  samples: Sample[];
  probe: Probe | null;
  canUndo: boolean;
  canRedo: boolean;
}

export interface Exhibit {
  name: string;
  colour: number;
  bricks: Bricks;
}

export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

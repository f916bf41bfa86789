// What the session needs of the running bricks, whatever rule they run.
import {
  type Bricks,
  type Cell,
  countOf,
  FACES,
  flagsAt,
  indexOf,
  keyOf,
  only,
  plus,
} from "../cells.ts";
import type { Conditions, Frame, Kind, Probe, RuleInfo, Scene, Strip } from "../protocol.ts";
import type { Engine } from "./engine.ts";
import type { Library, Model } from "./library.ts";

const FACE_NAMES = ["−x", "+x", "−y", "+y", "below", "above"];

export type Look = Pick<Frame, "kinds" | "asks" | "missing" | "headline" | "summary">;

export function words(label: string, note: string): Strip {
  return { label, note, values: new Float32Array() };
}

/** Rounded down, so that 100% means all. */
export function percent(share: number): string {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The engine runs the working bricks only, so its rows are those of `working`, not the scene's. */
export abstract class Crew {
  /** It ends with the kind of a silent brick. */
  abstract readonly legend: Kind[];
  abstract readonly series: Kind[];
  abstract readonly rule: RuleInfo;
  /** Null for bricks that run no network. */
  abstract readonly model: Model | null;
  protected readonly outputKinds?: Kind[];
  protected bricks: Bricks = new Int32Array();
  protected working: Bricks = new Int32Array();

  constructor(
    protected readonly engine: Engine,
    protected readonly library: Library,
  ) {}

  /** Hands the bricks to the engine. Returns whether they started cold. */
  protected abstract send(
    working: Bricks,
    scene: Scene,
    conditions: Conditions,
    cold: boolean,
  ): boolean;
  /** Returns the scene's bricks if they have grown. */
  abstract step(conditions: Conditions): Bricks | null;
  /** One for each of the series. */
  abstract shares(): number[];
  abstract look(): Look;

  /** After a failure the bricks are as they were. */
  place(scene: Scene, conditions: Conditions, cold: boolean): boolean {
    const working = only(scene.bricks, (_, row) => flagsAt(scene.bricks, row) === 0);
    if (working.length === 0) {
      throw new Error("That would leave no brick working.");
    }
    const started = this.send(working, scene, conditions, cold);
    this.bricks = scene.bricks;
    this.working = working;
    return started;
  }

  /** Spreads a value for each working brick over the scene's rows. */
  protected spread(value: (row: number) => number, silent: number): number[] {
    const values: number[] = [];
    for (let row = 0, next = 0; row < countOf(this.bricks); row++) {
      values.push(flagsAt(this.bricks, row) ? silent : value(next++));
    }
    return values;
  }

  /** For each brick of the scene and each channel; a silent brick has zeros. */
  states(): Float32Array {
    const channels = this.model?.channels ?? 0;
    const working = new Float32Array(this.engine.get("read_states"));
    const rows = this.spread((row) => row, -1);
    const states = new Float32Array(rows.length * channels);
    rows.forEach((row, at) => {
      if (row >= 0) {
        states.set(working.subarray(row * channels, (row + 1) * channels), at * channels);
      }
    });
    return states;
  }

  shades(channel: number): Float32Array | null {
    const { model } = this;
    if (!model || channel < 1 || channel > model.hidden) {
      return null;
    }
    const states = new Float32Array(this.engine.get("read_states"));
    return Float32Array.from(this.spread((row) => states[row * model.channels + channel], 0));
  }

  /** A brick's state, and a way to tell what it hears from another on a face. */
  protected inside(row: number): [Strip[], (label: string, face: number, other: number) => Strip] {
    const { channels, hidden, sent, holds } = this.model as Model;
    const states = new Float32Array(this.engine.get("read_states"));
    const strip = (label: string, brick: number, from: number, to: number): Strip => ({
      label,
      note: "none",
      values: states.slice(brick * channels + from, brick * channels + to),
    });
    const lost = `lost; it reads ${holds ? "the last good message" : "zeros"}`;
    return [
      [
        strip("Hidden", row, 1, 1 + hidden),
        { ...strip("Outputs", row, 1 + hidden, channels), kinds: this.outputKinds },
      ],
      (label, face, other) =>
        this.engine.call("loses", row, face) ? words(label, lost) : strip(label, other, 0, sent),
    ];
  }

  probe(cell: Cell, kinds: Uint16Array): Probe | null {
    const all = indexOf(this.bricks);
    const working = indexOf(this.working);
    const [at, row] = [all.get(keyOf(cell)), working.get(keyOf(cell))];
    if (at === undefined) {
      return null;
    }
    if (row === undefined) {
      const faces = FACE_NAMES.map((label) => words(label, "nothing"));
      return { cell, kind: kinds[at], state: [words("State", "none")], faces };
    }
    const [state, hear] = this.inside(row);
    const faces = FACE_NAMES.map((label, face) => {
      const key = keyOf(plus(cell, FACES[face]));
      const other = working.get(key);
      return other === undefined
        ? words(label, all.has(key) ? "nothing: a silent brick" : "nothing")
        : hear(label, face, other);
    });
    return { cell, kind: kinds[at], state, faces };
  }
}

// The models that are loaded, and the shapes on offer.
import type { Bricks } from "../cells.ts";
import type { Exhibit, Kind, NamedFile, RuleInfo } from "../protocol.ts";
import { type Engine, points } from "./engine.ts";

export interface Model extends RuleInfo {
  channels: number;
  outputs: number;
  sent: number;
  targets: number;
  holds: boolean;
}

/** As bk_task. */
const TASKS = ["classifier", "repairer"] as const;
type Task = (typeof TASKS)[number];

const GALLERY = 8;
/** For each of the generator's classes, a seed that gives a shapely one. */
const FIRST_SEEDS = [3, 14, 10, 12, 6, 1, 11];
const BARE = 0xe6b478;

export class Library {
  classifier: Model;
  repairer: Model | null = null;
  loads = 0;

  constructor(
    private readonly engine: Engine,
    builtIn: Uint8Array,
  ) {
    const [, model] = this.read({ name: "The built-in classifier", bytes: builtIn });
    this.classifier = model;
  }

  private read(file: NamedFile): [Task, Model] {
    const { engine } = this;
    const [task] = new Int32Array(engine.reading(file, () => engine.get("load_model", file.name)));
    const [channels, hidden, outputs, sent, integer, work, targets, bound, holds] =
      new Float64Array(engine.get("describe_model", task));
    const detail =
      `${channels} channels a brick, of which its neighbours hear ${sent}; ` +
      `${work.toLocaleString("en")} multiply-adds a step, in ${integer ? "integers" : "floats"}.`;
    const title = `${file.name}:`;
    return [
      TASKS[task],
      { title, detail, hidden, bound, channels, outputs, sent, targets, holds: holds > 0 },
    ];
  }

  /** This stops the bricks, unless it fails. */
  load(file: NamedFile): Task {
    const [task, model] = this.read(file);
    this[task] = model;
    this.loads++;
    return task;
  }

  /** A class of the classifier; or -1 for no guess, and -2 for silence. */
  guess(label: number): Kind {
    const { engine } = this;
    return {
      name: engine.text(engine.call("guess_name", label)),
      colour: engine.call("guess_colour", label),
    };
  }

  private exhibit(name: string, bricks: Bricks): Exhibit {
    return { name, bricks, colour: new Uint32Array(this.engine.get("class_colour", name))[0] };
  }

  generated(page: number): Exhibit[] {
    const { engine } = this;
    const shapes = FIRST_SEEDS.map((seed, label) =>
      this.exhibit(
        engine.text(engine.call("generated_name", label)),
        engine.getBricks("generate_shape", label, seed + 1000 * page),
      ),
    );
    return [...shapes, { name: "one brick", colour: BARE, bricks: new Int32Array(4) }];
  }

  private targetName(index: number): string {
    return this.engine.text(this.engine.call("target_name", index));
  }

  private target(index: number): Exhibit {
    return this.exhibit(this.targetName(index), this.engine.getBricks("target_shape", index));
  }

  /** The repair model's targets, taking its classes in turn. */
  private targetOrder(): number[] {
    const seen = new Map<string, number>();
    const turns = Array.from({ length: this.repairer?.targets ?? 0 }, (_, index) => {
      const turn = seen.get(this.targetName(index)) ?? 0;
      seen.set(this.targetName(index), turn + 1);
      return turn;
    });
    return turns.map((_, index) => index).sort((a, b) => turns[a] - turns[b]);
  }

  targets(page: number): Exhibit[] {
    const order = this.targetOrder();
    const first = (page % Math.ceil(order.length / GALLERY)) * GALLERY;
    return order.slice(first, first + GALLERY).map((index) => this.target(index));
  }

  /** The first target of this class, or else the first of all. */
  targetCalled(name: string): Exhibit {
    return this.target(this.targetOrder().find((index) => this.targetName(index) === name) ?? 0);
  }

  isTarget(bricks: Bricks): boolean {
    return this.engine.call("is_target", ...points(bricks)) !== 0;
  }
}

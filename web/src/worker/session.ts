// Everything that the page can ask for. A call that fails leaves the scene as it was.
import { type Box, type Bricks, type Cell, countOf } from "../cells.ts";
import type {
  Conditions,
  Exhibit,
  Frame,
  Lesion,
  Mode,
  NamedFile,
  Sample,
  Scene,
} from "../protocol.ts";
import { Classifying } from "./classifying.ts";
import type { Crew } from "./crew.ts";
import { type Engine, points } from "./engine.ts";
import { Library } from "./library.ts";
import { Repairing } from "./repairing.ts";
import {
  added,
  atOrigin,
  cutOut,
  freshScene,
  removed,
  seedOf,
  silenced,
  smallTable,
  withFaults,
} from "./scenes.ts";

const MOST_UNDOS = 200;
/** Steps stop after this many milliseconds, so that an edit never waits for more than one more. */
const TIME_SLICE = 25;

export class Session {
  private readonly library: Library;
  private scene: Scene;
  private crew: Crew;
  private conditions: Conditions = { faults: 0, drop: 0, fireRate: 1, grow: false };
  private past: Scene[] = [];
  private future: Scene[] = [];
  private samples: Sample[] = [];
  private selected: Cell | null = null;
  private channel = 0;
  private readonly counts = { revision: 0, showing: 0, run: 0, step: 0 };

  constructor(
    private readonly engine: Engine,
    classifier: Uint8Array,
    private readonly fetchRepairer: () => Promise<Uint8Array>,
  ) {
    this.library = new Library(engine, classifier);
    this.scene = freshScene("classify", "table", smallTable());
    this.crew = this.crewFor("classify");
    this.restart();
  }

  private crewFor(mode: Mode): Crew {
    const { engine, library } = this;
    return mode === "classify"
      ? new Classifying(engine, library)
      : new Repairing(engine, library, mode === "learned" ? library.repairer : null);
  }

  /** Bricks that stay keep their states, unless `cold`. */
  private place(scene: Scene, cold: boolean): void {
    const crew = cold ? this.crewFor(scene.mode) : this.crew;
    const started = crew.place(scene, this.conditions, cold);
    this.crew = crew;
    this.scene = scene;
    this.counts.revision++;
    if (started) {
      this.counts.run++;
      this.counts.step = 0;
      this.samples = [{ step: 0, shares: crew.shares() }];
    }
  }

  /** Scenes of one shape share their `target`, even when it is empty. */
  private turnTo(scene: Scene): void {
    const another = scene.target !== this.scene.target || scene.mode !== this.scene.mode;
    this.place(scene, another);
    if (another) {
      this.counts.showing++;
      this.selected = null;
    }
  }

  private commit(scene: Scene): void {
    const before = this.scene;
    this.turnTo(scene);
    this.past = [...this.past.slice(1 - MOST_UNDOS), before];
    this.future = [];
  }

  private edit(bricks: Bricks): void {
    const before = this.scene.bricks;
    if (bricks.length !== before.length || bricks.some((value, at) => value !== before[at])) {
      this.commit({ ...this.scene, bricks });
    }
  }

  private faulty(scene: Scene): Scene {
    return withFaults(this.engine, scene, this.conditions.faults);
  }

  private travel(from: Scene[], to: Scene[]): void {
    const [before, scene] = [this.scene, from.at(-1)];
    if (scene) {
      this.turnTo(scene.faults === this.conditions.faults ? scene : this.faulty(scene));
      from.pop();
      to.push(before);
    }
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  add(box: Box): void {
    this.edit(added(this.scene.bricks, box));
  }

  remove(box: Box): void {
    this.edit(removed(this.scene.bricks, box));
  }

  silence(box: Box): void {
    this.edit(silenced(this.scene.bricks, box));
  }

  cut(lesion: Lesion, centre: Cell | null): void {
    this.edit(cutOut(this.engine, this.scene.bricks, lesion, centre));
  }

  seed(): void {
    this.edit(seedOf(this.engine, this.scene.target));
    this.restart();
  }

  restart(): void {
    this.place(this.scene, true);
  }

  /** What was put on the table before this is not the user's to undo. */
  begin(): void {
    this.past = [];
    this.restart();
  }

  /** Stops early when bricks are added, and returns whether they were. */
  advance(steps: number): boolean {
    const end = performance.now() + TIME_SLICE;
    for (let done = 0; done < steps && (done === 0 || performance.now() < end); done++) {
      const grown = this.crew.step(this.conditions);
      this.samples.push({ step: ++this.counts.step, shares: this.crew.shares() });
      if (grown) {
        this.scene = { ...this.scene, bricks: grown };
        this.counts.revision++;
        return true;
      }
    }
    return false;
  }

  setConditions(conditions: Conditions): void {
    const before = this.conditions;
    this.conditions = conditions;
    if (conditions.faults !== before.faults) {
      this.place(this.faulty(this.scene), false);
    } else if (conditions.drop !== before.drop || conditions.fireRate !== before.fireRate) {
      this.place(this.scene, false);
    }
  }

  watch(channel: number): void {
    this.channel = channel;
  }

  select(cell: Cell | null): void {
    this.selected = cell;
  }

  private async needRepairer(): Promise<void> {
    if (!this.library.repairer) {
      this.library.load({ name: "The built-in repair model", bytes: await this.fetchRepairer() });
      this.restart();
    }
  }

  /** Returns a remark for the user, as the next few do; it may be empty. */
  put(name: string, bricks: Bricks): string {
    const unknown = this.scene.mode === "learned" && !this.library.isTarget(bricks);
    this.commit(this.faulty(freshScene(unknown ? "blueprint" : this.scene.mode, name, bricks)));
    return unknown ? `The repair model has no code for ${name}, so it gets a blueprint.` : "";
  }

  async setMode(mode: Mode): Promise<string> {
    const { name, bricks, target } = this.scene;
    if (mode === "learned") {
      await this.needRepairer();
    }
    const fromRepair = target.length > 0 && mode !== "classify";
    const scene = fromRepair
      ? { ...this.scene, mode }
      : this.faulty(freshScene(mode, name, bricks));
    if (mode !== "learned" || this.library.isTarget(scene.target)) {
      this.commit(scene);
      return "";
    }
    const known = this.library.targetCalled(name);
    this.commit(this.faulty(freshScene(mode, known.name, known.bricks)));
    return "This is one of the shapes that the rule was trained on. For your own, undo and pick the blueprint.";
  }

  /** Shows a scene from a link. */
  async visit(scene: Scene): Promise<string> {
    if (scene.mode === "learned") {
      await this.needRepairer();
    }
    const unknown = scene.mode === "learned" && !this.library.isTarget(scene.target);
    this.commit(atOrigin(unknown ? { ...scene, mode: "blueprint" } : scene));
    return unknown
      ? "This repair model has no code for the link's shape, so it gets a blueprint."
      : "";
  }

  openModel(file: NamedFile): void {
    if (this.library.load(file) === "classifier") {
      const { mode, name, bricks } = this.scene;
      this.restart();
      if (mode !== "classify") {
        this.commit(this.faulty(freshScene("classify", name, bricks)));
      }
      return;
    }
    // Scenes of the last repair model cannot come back.
    const lasting = (scene: Scene): boolean => scene.mode !== "learned";
    const { name, bricks, target } = this.scene;
    const own = { name, bricks: target.length ? target : bricks };
    const shape = this.library.isTarget(own.bricks) ? own : this.library.targetCalled(name);
    this.commit(this.faulty(freshScene("learned", shape.name, shape.bricks)));
    this.past = this.past.filter(lasting);
  }

  open(file: NamedFile): string {
    const { engine } = this;
    if (engine.call("is_model", file.name, file.bytes, file.bytes.length)) {
      this.openModel(file);
      return "";
    }
    engine.notes.length = 0;
    try {
      const bricks = engine.reading(file, () => engine.getBricks("load_shape", file.name));
      return [...engine.notes, this.put(file.name, bricks)].join(" ").trim();
    } catch (cause) {
      const { message } = cause as Error;
      throw cause instanceof RangeError ? new Error(`${file.name}: ${message}`) : cause;
    }
  }

  gallery(page: number): Exhibit[] {
    return this.scene.mode === "learned"
      ? this.library.targets(page)
      : this.library.generated(page);
  }

  private stem(): string {
    return this.scene.name.replace(/\.\w+$/, "");
  }

  save(extension: string): NamedFile {
    const bytes = this.engine.write(
      "save_shape",
      `shape${extension}`,
      ...points(this.scene.bricks),
    );
    return { name: this.stem() + extension, bytes };
  }

  saveStates(): NamedFile {
    const { crew, engine, scene } = this;
    if (!crew.model) {
      throw new Error("Blueprint bricks run no network, so they have no channels to save.");
    }
    const size = [countOf(scene.bricks), crew.model.channels];
    const bytes = engine.write("save_states", "states.npy", crew.states(), ...size);
    return { name: `${this.stem()}-states.npy`, bytes };
  }

  frame(): Frame {
    const { crew, scene, selected } = this;
    const look = crew.look();
    return {
      ...this.counts,
      ...look,
      scene,
      models: this.library.loads,
      rule: crew.rule,
      legend: crew.legend,
      series: crew.series,
      samples: this.samples.splice(0),
      shades: crew.shades(this.channel),
      probe: selected && crew.probe(selected, look.kinds),
      canUndo: this.past.length > 0,
      canRedo: this.future.length > 0,
    };
  }
}

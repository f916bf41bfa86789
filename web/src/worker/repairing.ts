// Bricks that know which shape they should be, by a learned code or by a blueprint.
import {
  type Bricks,
  type Cell,
  cellsOf,
  countOf,
  indexOf,
  joined,
  keyOf,
  moved,
  only,
} from "../cells.ts";
import type { Conditions, Kind, RuleInfo, Scene, Strip } from "../protocol.ts";
import { Crew, counted, type Look, words } from "./crew.ts";
import { type Engine, points } from "./engine.ts";
import type { Library, Model } from "./library.ts";

const KINDS = {
  sound: { name: "sound", colour: 0x5b93f5 },
  regrown: { name: "regrown", colour: 0x4fe0a0 },
  asking: { name: "finds damage", colour: 0xffb648 },
  stray: { name: "out of place", colour: 0xf078c8 },
  unsure: { name: "searching", colour: 0x8a92a6 },
  lost: { name: "fits nowhere", colour: 0x9550d8 },
};

/** As bk_certainty. */
const DOUBTS = [null, KINDS.unsure, KINDS.lost];
/** As bk_blueprint_phase. */
const PHASES = ["no claim", "claims", "has checked", "is sure of", "fits nowhere"];

/** A blueprint's bricks would wait for ever for messages that never come. */
const MOST_DROP = 0.95;

/** New bricks start cold, so for a few steps nobody asks though the repair goes on. */
const WAKING_STEPS = 20;

const BLUEPRINT: RuleInfo = {
  title: "The blueprint rule:",
  detail: "no network and no training. Bricks ask for a neighbour once their whole piece agrees.",
  hidden: 0,
  bound: 0,
};

export class Repairing extends Crew {
  readonly legend: Kind[];
  readonly series = [
    { name: "overlap (IoU)", colour: KINDS.regrown.colour },
    { name: "bricks that ask", colour: KINDS.asking.colour },
  ];
  readonly rule: RuleInfo;
  private target: Bricks = new Int32Array();
  private shift: Cell = [0, 0, 0];
  private started = "";
  private growing = false;
  private sinceGrowth = Infinity;
  /** The share of bricks that asked in the last step, before growth answered them. */
  private asked = 0;
  /** What only an onlooker knows, as it stood for `bricks`. */
  private compared: { bricks: Bricks; missing: Bricks; strays: boolean[] } | null = null;

  /** Without a model, they follow a blueprint. */
  constructor(
    engine: Engine,
    library: Library,
    readonly model: Model | null,
  ) {
    super(engine, library);
    const { sound, regrown, asking, stray, unsure, lost } = KINDS;
    const silent = library.guess(-2);
    this.legend = [sound, asking, regrown, stray, ...(model ? [] : [unsure, lost]), silent];
    this.rule = model ?? BLUEPRINT;
  }

  protected send(
    working: Bricks,
    { target }: Scene,
    conditions: Conditions,
    cold: boolean,
  ): boolean {
    const link = [conditions.fireRate, Math.min(conditions.drop, MOST_DROP)];
    if (!cold && this.started === String(link)) {
      this.engine.run("edit_repair", ...points(working));
      this.align();
      return false;
    }
    this.engine.run(
      "start_repair",
      ...points(working),
      ...points(target),
      ...link,
      this.model !== null,
    );
    this.started = String(link);
    this.target = target;
    this.compared = null;
    this.asked = 0;
    this.align();
    return true;
  }

  private align(): void {
    if (!this.model) {
      const [x, y, z] = new Int32Array(this.engine.get("best_shift", ...this.shift));
      this.shift = [x, y, z];
    }
  }

  step({ grow }: Conditions): Bricks | null {
    this.engine.call("step");
    this.growing = grow;
    this.asked = this.askingShare();
    const grown = grow ? this.engine.getBricks("grow") : null;
    this.sinceGrowth = grown?.length ? 0 : this.sinceGrowth + 1;
    if (!grown?.length) {
      return null;
    }
    // A new brick takes the place of a silent one.
    this.bricks = joined(grown, this.bricks);
    this.working = grown;
    this.align();
    return this.bricks;
  }

  private compare(): { missing: Bricks; strays: boolean[] } {
    if (this.compared?.bricks !== this.bricks) {
      const target = moved(this.target, this.shift);
      const [wanted, present] = [indexOf(target), indexOf(this.working)];
      this.compared = {
        bricks: this.bricks,
        missing: only(target, (cell) => !present.has(keyOf(cell))),
        strays: cellsOf(this.working).map((cell) => !wanted.has(keyOf(cell))),
      };
    }
    return this.compared;
  }

  /** For each working brick: its kind, and the faces at which it asks. */
  private read(): { kinds: Kind[]; asks: number[] } {
    const rows = new Uint8Array(this.engine.get("read_repair"));
    const { strays } = this.compare();
    const kinds = strays.map((stray, row) => {
      const [asks, certainty, grown] = rows.subarray(3 * row, 3 * row + 3);
      const calm = stray
        ? KINDS.stray
        : (DOUBTS[certainty] ?? (grown ? KINDS.regrown : KINDS.sound));
      return asks ? KINDS.asking : calm;
    });
    return { kinds, asks: strays.map((_, row) => rows[3 * row]) };
  }

  private askingShare(): number {
    const { asks } = this.read();
    return asks.filter(Boolean).length / asks.length;
  }

  shares(): number[] {
    const { missing, strays } = this.compare();
    const shared = strays.filter((stray) => !stray).length;
    return [shared / (strays.length + countOf(missing)), this.asked];
  }

  look(): Look {
    const { kinds, asks } = this.read();
    const { missing, strays } = this.compare();
    const [lacking, extra] = [countOf(missing), strays.filter(Boolean).length];
    const faults = [lacking && `${lacking} missing`, extra && `${extra} out of place`];
    const busy =
      this.sinceGrowth < WAKING_STEPS ||
      kinds.includes(KINDS.asking) ||
      kinds.includes(KINDS.unsure);
    const says = (kind: Kind, name: string): Kind | null =>
      kinds.includes(kind) ? { name, colour: kind.colour } : null;
    return {
      kinds: Uint16Array.from(
        this.spread((row) => this.legend.indexOf(kinds[row]), this.legend.length - 1),
      ),
      asks: Uint8Array.from(this.spread((row) => asks[row], 0)),
      missing,
      headline:
        (this.growing && lacking && busy ? says(KINDS.regrown, "regrowing") : null) ??
        says(KINDS.asking, "damage found") ??
        says(KINDS.unsure, "searching") ??
        says(KINDS.lost, "fits nowhere") ??
        (lacking || extra
          ? { name: "no brick asks", colour: KINDS.unsure.colour }
          : (says(KINDS.regrown, "healed") ?? { name: "whole", colour: KINDS.sound.colour })),
      summary: [counted(kinds.length, "brick"), ...faults.filter(Boolean)].join(", "),
    };
  }

  protected override inside(
    row: number,
  ): [Strip[], (label: string, face: number, other: number) => Strip] {
    if (this.model) {
      return super.inside(row);
    }
    const claim = (label: string, brick: number): Strip => {
      const [phase, place, search] = new Uint32Array(this.engine.get("read_claim", brick));
      const cell = phase > 0 && phase < PHASES.length - 1 ? ` cell ${place}` : "";
      return words(label, `${PHASES[phase]}${cell}, in search ${search}`);
    };
    return [[claim("Says", row)], (label, _, other) => claim(label, other)];
  }
}

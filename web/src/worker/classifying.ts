// Bricks that work out which shape they form.
import { type Bricks, countOf } from "../cells.ts";
import type { Conditions, Scene } from "../protocol.ts";
import { Crew, counted, type Look, percent } from "./crew.ts";
import { points } from "./engine.ts";

const NO_GUESS = -1;
const SILENT = -2;

export class Classifying extends Crew {
  readonly model = this.library.classifier;
  readonly rule = this.model;
  readonly series = Array.from({ length: this.model.outputs }, (_, label) =>
    this.library.guess(label),
  );
  protected override readonly outputKinds = this.series;
  readonly legend = [
    ...this.series,
    { ...this.library.guess(NO_GUESS), name: "no guess" },
    this.library.guess(SILENT),
  ];

  protected send(
    working: Bricks,
    _: Scene,
    { fireRate, drop }: Conditions,
    cold: boolean,
  ): boolean {
    this.engine.run("classify", ...points(working), fireRate, drop, cold);
    return cold;
  }

  step(): null {
    this.engine.call("step");
    return null;
  }

  private guesses(): Int16Array {
    return new Int16Array(this.engine.get("read_guesses"));
  }

  shares(guesses = this.guesses()): number[] {
    const votes = this.series.map(() => 0);
    for (const guess of guesses) {
      if (guess !== NO_GUESS) {
        votes[guess]++;
      }
    }
    return votes.map((count) => count / guesses.length);
  }

  look(): Look {
    const guesses = this.guesses();
    const shares = this.shares(guesses);
    const share = Math.max(...shares);
    const undecided = this.series.length;
    const kindOf = (row: number): number => (guesses[row] === NO_GUESS ? undecided : guesses[row]);
    const all = countOf(this.bricks);
    const bricks = counted(guesses.length, guesses.length < all ? "working brick" : "brick");
    return {
      kinds: Uint16Array.from(this.spread(kindOf, undecided + 1)),
      asks: new Uint8Array(all),
      missing: new Int32Array(),
      headline: this.legend[share > 0 ? shares.indexOf(share) : undecided],
      summary: share > 0 ? `say ${percent(share)} of ${bricks}` : `${bricks}, all cold`,
    };
  }
}

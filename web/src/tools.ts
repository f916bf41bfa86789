// Using a tool on the bricks, by pointer or from the keyboard.
import { boxAround, type Cell, cellAt, countOf, indexOf, keyOf, plus } from "./cells.ts";
import type { Client } from "./client.ts";
import { byId, choose, chosen, setText } from "./dom.ts";
import type { Lesion } from "./protocol.ts";
import type { Mark, Stage } from "./view/stage.ts";

const TOOLS = {
  add: { colour: 0xffffff, hint: "Click a face to add a brick. Drag to look around." },
  remove: { colour: 0xff8a3d, hint: "Click a brick to remove it." },
  silence: { colour: 0xff5a52, hint: "Click a brick to silence it, or to wake it again." },
  cut: { colour: 0xff8a3d, hint: "Click a brick to cut around it." },
  inspect: { colour: 0xffffff, hint: "Click a brick to see its state and what it hears." },
};
type Tool = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as Tool[];

/** A press that moves further, in pixels, is a drag. */
const SLOP = 6;

export function lesion(): Lesion {
  return { cube: chosen("lesion-form") === "cube", radius: Number(chosen("lesion-radius")) };
}

export class Tools {
  /** Where the tool would act. */
  private cursor: Cell | null = null;
  /** Where it last did. */
  private anchor: Cell | null = null;
  private press: PointerEvent | null = null;

  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
  ) {
    const { canvas } = stage;
    canvas.addEventListener("pointerdown", (event) => {
      this.press = event.isPrimary && event.button === 0 ? event : null;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.press && Math.hypot(event.x - this.press.x, event.y - this.press.y) > SLOP) {
        this.press = null;
      }
      this.aim(event.buttons ? null : this.cellUnder(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      const cell = this.press && this.cellUnder(event);
      this.press = null;
      if (cell) {
        void this.use(cell, event.shiftKey);
      }
    });
    canvas.addEventListener("pointerleave", () => this.aim(null));
    canvas.addEventListener("blur", () => this.aim(null));
    for (const id of ["tools", "lesion"]) {
      byId(id).addEventListener("change", () => this.pick(this.tool));
    }
    this.pick("add");
  }

  private get tool(): Tool {
    return chosen("tools") as Tool;
  }

  pick(tool: Tool): void {
    choose("tools", tool);
    byId("lesion").hidden = tool !== "cut";
    const touch = matchMedia("(hover: none)").matches;
    setText("hint", TOOLS[tool].hint.replace("Click", touch ? "Tap" : "Click"));
    this.refresh();
  }

  private cellUnder(event: PointerEvent): Cell | null {
    return this.stage.hit(event)?.[this.tool === "add" ? "beside" : "cell"] ?? null;
  }

  private aim(cell: Cell | null): void {
    this.cursor = cell;
    this.stage.canvas.classList.toggle("aiming", cell !== null);
    this.refresh();
  }

  /** Marks the cursor and the selected brick. */
  refresh(): void {
    const marks: Mark[] = [];
    const selected = this.client.frame?.probe?.cell;
    if (selected) {
      marks.push({ cell: selected, colour: TOOLS.inspect.colour, side: 1.16 });
    }
    if (this.cursor && !(this.tool === "inspect" && String(this.cursor) === String(selected))) {
      const { cube, radius } = this.tool === "cut" ? lesion() : { cube: true, radius: 0 };
      const { colour } = TOOLS[this.tool];
      marks.push({ cell: this.cursor, colour, side: 2 * radius + 1, round: !cube });
    }
    this.stage.mark(marks);
  }

  private use(cell: Cell, fromAnchor: boolean): Promise<void> {
    const { tool, client } = this;
    const box = boxAround([cell, (fromAnchor && this.anchor) || cell]);
    this.anchor = cell;
    if (tool === "inspect") {
      return client.call("select", cell);
    }
    return tool === "cut" ? client.call("cut", lesion(), cell) : client.call(tool, box);
  }

  /** A shape's own places mean nothing in the next. */
  forget(): void {
    this.anchor = null;
    this.aim(null);
  }

  /** The first key only brings the cursor out, on the last brick. */
  move(step: Cell): void {
    const { frame } = this.client;
    if (!frame) {
      return;
    }
    const { bricks } = frame.scene;
    const start = this.anchor ?? cellAt(bricks, countOf(bricks) - 1);
    const cell = this.cursor ? plus(this.cursor, step) : start;
    this.aim(cell);
    this.announce(cell);
  }

  private announce(cell: Cell): void {
    const { frame } = this.client;
    const row = frame ? indexOf(frame.scene.bricks).get(keyOf(cell)) : undefined;
    const there = frame && row !== undefined ? frame.legend[frame.kinds[row]].name : "empty";
    setText("hint", `${cell.join(", ")}: ${there}`);
  }

  async useAtCursor(fromAnchor: boolean): Promise<void> {
    if (this.cursor) {
      await this.use(this.cursor, fromAnchor);
      if (this.cursor) {
        this.announce(this.cursor);
      }
    } else {
      this.move([0, 0, 0]);
    }
  }
}

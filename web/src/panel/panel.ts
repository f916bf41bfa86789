// The controls around the view, and what they show of each frame.
import type { Client } from "../client.ts";
import { cssOf, rgbOf } from "../colours.ts";
import { byId, choose, chosen, element, input, onClick, setText, slider, tell } from "../dom.ts";
import type { Frame, Mode } from "../protocol.ts";
import { lesion } from "../tools.ts";
import { showGallery } from "./gallery.ts";
import { showInspector } from "./inspector.ts";
import { showLegend } from "./legend.ts";
import { Plot } from "./plot.ts";

/** Of the speed. A class is settled in tens of steps, and a repair takes hundreds. */
const CLASSIFY_NOTCH = 3;
const REPAIR_NOTCH = 5;

export class Panel {
  private readonly plot = new Plot(element("plot", HTMLCanvasElement));
  private readonly refreshChannel: () => void;
  /** What the gallery was drawn for. */
  private exhibited = "";
  private page = 0;

  constructor(private readonly client: Client) {
    for (const id of ["faults", "drop", "fire"]) {
      slider(
        id,
        (percent) => `${percent}%`,
        () => this.sendConditions(),
      );
    }
    input("grow").addEventListener("change", () => this.sendConditions());
    this.refreshChannel = slider(
      "channel",
      (channel) => (channel ? String(channel) : "off"),
      () => client.latest("watch", input("channel").valueAsNumber),
    );
    for (const id of ["task", "method"]) {
      byId(id).addEventListener("change", () => this.sendMode());
    }
    onClick("damage", () => client.call("cut", lesion(), null));
    onClick("seed", () => {
      input("grow").checked = true;
      this.sendConditions();
      void client.call("seed");
    });
    onClick("more", () => showGallery(client, ++this.page));
    onClick("undo", () => client.call("undo"));
    onClick("redo", () => client.call("redo"));
    onClick("deselect", () => client.call("select", null));
    onClick("help", () => element("help-dialog", HTMLDialogElement).showModal());
    onClick("dismiss", () => tell(""));
  }

  /** A browser may bring the sliders back as they were before a reload, so this is sent first too. */
  sendConditions(): void {
    const share = (id: string): number => input(id).valueAsNumber / 100;
    void this.client.latest("setConditions", {
      faults: share("faults"),
      drop: share("drop"),
      fireRate: share("fire"),
      grow: input("grow").checked,
    });
  }

  private async sendMode(): Promise<void> {
    const mode = (chosen("task") === "repair" ? chosen("method") : "classify") as Mode;
    try {
      tell(await this.client.call("setMode", mode));
    } finally {
      this.showMode(this.client.frame?.scene.mode ?? "classify");
    }
  }

  private showMode(mode: Mode): void {
    if ((document.body.dataset.mode === "classify") !== (mode === "classify")) {
      input("speed").valueAsNumber = mode === "classify" ? CLASSIFY_NOTCH : REPAIR_NOTCH;
      input("speed").dispatchEvent(new Event("input"));
    }
    document.body.dataset.mode = mode;
    choose("task", mode === "classify" ? "classify" : "repair");
    if (mode !== "classify") {
      choose("method", mode);
    }
    setText("plot-title", mode === "classify" ? "Agreement" : "Progress");
  }

  show(frame: Frame): void {
    const { scene, rule, headline } = frame;
    if (document.body.dataset.mode !== scene.mode) {
      this.showMode(scene.mode);
    }
    const exhibited = `${scene.mode === "learned" && frame.models}`;
    if (exhibited !== this.exhibited) {
      this.exhibited = exhibited;
      this.page = 0;
      void showGallery(this.client, 0);
    }
    const [red, green, blue] = rgbOf(headline.colour).map((part) => 0.2 + 0.8 * part);
    byId("headline").style.color = cssOf([red, green, blue]);
    setText("headline", headline.name);
    setText("summary", frame.summary);
    setText("clock", `step ${frame.step}`);
    setText("rule-title", rule.title);
    setText("rule-detail", rule.detail);
    byId("channels").hidden = rule.hidden === 0;
    input("channel").max = String(rule.hidden);
    this.refreshChannel();
    element("undo", HTMLButtonElement).disabled = !frame.canUndo;
    element("redo", HTMLButtonElement).disabled = !frame.canRedo;
    this.plot.show(frame);
    showLegend(frame);
    showInspector(frame);
  }
}

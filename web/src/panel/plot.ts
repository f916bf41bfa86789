// The live plot: a line for each of a frame's series, over the last few hundred steps.
import { cssOf } from "../colours.ts";
import { sketch } from "../dom.ts";
import type { Frame, Kind, Sample } from "../protocol.ts";

const LEAST_SPAN = 60;
const MOST_SPAN = 300;
const MARGIN = { left: 36, right: 4, top: 7, bottom: 18 };
const RULE_COLOUR = "#262d3d";

export class Plot {
  private samples: Sample[] = [];
  private series: Kind[] = [];
  private run = -1;

  constructor(private readonly canvas: HTMLCanvasElement) {
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  show(frame: Frame): void {
    const kept = frame.run === this.run ? this.samples : [];
    this.samples = [...kept, ...frame.samples].slice(-MOST_SPAN - 1);
    this.series = frame.series;
    this.run = frame.run;
    this.draw();
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = sketch(this.canvas, width, height);
    const first = this.samples[0]?.step ?? 0;
    const last = Math.max(this.samples.at(-1)?.step ?? 0, first + LEAST_SPAN);
    const x = (step: number): number =>
      MARGIN.left + ((step - first) / (last - first)) * (width - MARGIN.left - MARGIN.right);
    const y = (share: number): number =>
      MARGIN.top + (1 - share) * (height - MARGIN.top - MARGIN.bottom);
    const ink = getComputedStyle(this.canvas).color;
    pen.font = "11px system-ui, sans-serif";
    pen.textAlign = "right";
    for (const share of [0, 0.5, 1]) {
      pen.fillStyle = RULE_COLOUR;
      pen.fillRect(x(first), y(share) - 0.5, x(last) - x(first), 1);
      pen.fillStyle = ink;
      pen.fillText(`${share * 100}%`, MARGIN.left - 5, y(share) + 4);
    }
    pen.fillText(String(last), x(last), height - 2);
    pen.textAlign = "left";
    pen.fillText(`step ${first}`, x(first), height - 2);
    pen.lineWidth = 2;
    pen.lineJoin = "round";
    this.series.forEach(({ colour }, at) => {
      if (!this.samples.some(({ shares }) => shares[at] > 0)) {
        return;
      }
      const line = new Path2D();
      for (const { step, shares } of this.samples) {
        line.lineTo(x(step), y(shares[at]));
      }
      pen.strokeStyle = pen.fillStyle = cssOf(colour);
      pen.stroke(line);
      line.lineTo(x(this.samples.at(-1)?.step ?? 0), y(0));
      line.lineTo(x(first), y(0));
      pen.globalAlpha = 0.1;
      pen.fill(line);
      pen.globalAlpha = 1;
    });
  }
}

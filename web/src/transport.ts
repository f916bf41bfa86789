// Play, pause, step and speed. The page sets the pace, so a hidden tab computes nothing.
import type { Client } from "./client.ts";
import { byId, element, input, onClick, slider } from "./dom.ts";

const STEPS_A_SECOND = [1, 2, 5, 10, 20, 50, 100, 300, 1000];
const SHORTEST_WAIT = 1000 / 60;
/** New bricks get a moment to be seen: as long as so many steps, up to so many milliseconds. */
const LOOK_STEPS = 10;
const LONGEST_LOOK = 200;

export class Transport {
  private playing = false;
  private looping = false;

  constructor(private readonly client: Client) {
    onClick("play", () => this.toggle());
    onClick("step", () => this.step());
    onClick("restart", () => client.call("restart"));
    slider(
      "speed",
      (notch) => `${STEPS_A_SECOND[notch]}/s`,
      () => {},
    );
  }

  toggle(): void {
    this.play(!this.playing);
  }

  step(): void {
    this.play(false);
    void this.client.call("advance", 1);
  }

  play(playing: boolean): void {
    this.playing = playing;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    element("play-icon", SVGUseElement).setAttribute("href", playing ? "#i-pause" : "#i-play");
    if (playing && !this.looping) {
      this.looping = true;
      void this.loop().finally(() => {
        this.looping = false;
        this.play(false);
      });
    }
  }

  private async loop(): Promise<void> {
    for (let began = performance.now(); ; ) {
      const rate = STEPS_A_SECOND[input("speed").valueAsNumber];
      const steps = Math.ceil((rate * SHORTEST_WAIT) / 1000);
      const due = began + (1000 * steps) / rate;
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      await new Promise(requestAnimationFrame);
      if (!this.playing) {
        return;
      }
      began = Math.max(due, performance.now() - SHORTEST_WAIT);
      const grew = await this.client.call("advance", steps);
      began += grew ? Math.min(LONGEST_LOOK, (LOOK_STEPS * 1000) / rate) : 0;
    }
  }
}

// The page's end of the worker. Every answer comes with a frame, so the page never asks for one.
import { busyWith } from "./dom.ts";
import type { Frame } from "./protocol.ts";
import type { Session } from "./worker/session.ts";

export type Method = Exclude<keyof Session, "frame">;

export interface Request {
  method: Method;
  values: unknown[];
}

export interface Answer {
  result?: unknown;
  failure?: string;
  frame?: Frame;
}

type Result<Name extends Method> = Awaited<ReturnType<Session[Name]>>;

export class Client {
  /** The last that arrived. */
  frame: Frame | null = null;
  onFrame: (frame: Frame) => void = () => {};
  private readonly worker = new Worker("worker.js");
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private readonly queued = new Map<Method, (() => Promise<unknown>) | null>();

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (data.frame) {
        this.frame = data.frame;
        this.onFrame(data.frame);
      }
      this.waiting.shift()?.(data);
    };
    this.worker.onerror = () => this.waiting.shift()?.({ failure: "the engine did not start" });
  }

  /** Calls are answered in order. */
  async call<Name extends Method>(
    method: Name,
    ...values: Parameters<Session[Name]>
  ): Promise<Result<Name>> {
    const answer = await busyWith(
      new Promise<Answer>((resolve) => {
        this.waiting.push(resolve);
        this.worker.postMessage({ method, values } satisfies Request);
      }),
    );
    if (answer.failure !== undefined) {
      throw new Error(answer.failure);
    }
    return answer.result as Result<Name>;
  }

  /** For a slider: of the calls made while one is under way, only the last is sent. */
  async latest<Name extends Method>(
    method: Name,
    ...values: Parameters<Session[Name]>
  ): Promise<void> {
    const underWay = this.queued.has(method);
    this.queued.set(method, () => this.call(method, ...values));
    if (underWay) {
      return;
    }
    try {
      for (let send = this.queued.get(method); send; send = this.queued.get(method)) {
        this.queued.set(method, null);
        await send();
      }
    } finally {
      this.queued.delete(method);
    }
  }
}

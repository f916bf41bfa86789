// The engine in Chromium beside native 128-bit code on one thread, both by processor time; how long
// a large shape keeps the page from its input; and the size of the first load.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Answer, Request } from "../src/client.ts";
import {
  bricks,
  finish,
  launch,
  newPage,
  open,
  play,
  scratch,
  tenThousandBricks,
  type,
  visit,
} from "./browser.ts";

const BRICK_STEPS = 400_000;
const NATIVE_KERNELS = process.arch === "arm64" ? "neon" : "portable";
const TICKS_A_SECOND = 100;

const browser = await launch();
const control = await browser.newBrowserCDPSession();
const home = await play();
const page = await newPage(browser, { viewport: { width: 800, height: 500 } });

async function browserSeconds(): Promise<number> {
  const { processInfo } = await control.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, one) => sum + (one.type === "renderer" ? one.cpuTime : 0), 0);
}

function nativeSeconds(shape: string, model: string, steps: number): number {
  const ofChildren = (): number => {
    const [user, system] = readFileSync("/proc/self/stat", "utf8")
      .split(") ")[1]
      .split(" ")
      .slice(13);
    return (Number(user) + Number(system)) / TICKS_A_SECOND;
  };
  const before = ofChildren();
  const words = ["eval", shape, "--class", "table", "--model", model, "--steps", String(steps)];
  bricks(words, { BRICKS_KERNELS: NATIVE_KERNELS });
  return ofChildren() - before;
}

/** Runs the page's own worker, with nothing drawn, until it has made so many more steps. */
function inWorker(paths: string[], steps: number): Promise<void> {
  const files = paths.map((path) => ({
    name: path.replace(/.*\//, ""),
    bytes: [...readFileSync(path)],
  }));
  return page.evaluate(
    async ([opened, wanted]) => {
      const kept = window as { worker?: Worker };
      kept.worker ??= new Worker("worker.js");
      const { worker } = kept;
      const call = async (request: Request): Promise<number> => {
        worker.postMessage(request);
        const { data } = await new Promise<MessageEvent<Answer>>((resolve) => {
          worker.onmessage = resolve;
        });
        if (data.failure || !data.frame) {
          throw new Error(data.failure);
        }
        return data.frame.step;
      };
      for (const { name, bytes } of opened) {
        await call({ method: "open", values: [{ name, bytes: Uint8Array.from(bytes) }] });
      }
      let step = await call({ method: "restart", values: [] });
      while (step < wanted) {
        step = await call({ method: "advance", values: [wanted - step] });
      }
    },
    [files, steps] as const,
  );
}

async function compare(shape: string, model: string): Promise<void> {
  const count = Number(bricks(["shape", "info", shape]).bricks);
  const steps = Math.ceil(BRICK_STEPS / count);
  await inWorker([model, shape], Math.ceil(steps / 8));
  const before = await browserSeconds();
  await inWorker([], steps);
  const web = (await browserSeconds()) - before;
  const native = nativeSeconds(shape, model, steps) - nativeSeconds(shape, model, 0);
  const rate = (seconds: number): string => `${Math.round((count * steps) / seconds / 1000)}k`;
  console.log(
    `${model}, ${count} bricks: ${rate(web)} brick-steps/s in Chromium, ${rate(native)} native ` +
      `(${NATIVE_KERNELS}); ratio ${(native / web).toFixed(2)}`,
  );
}

async function firstLoad(): Promise<void> {
  const urls = new Set<string>();
  page.on("request", (request) => urls.add(request.url()));
  await visit(page, home);
  let size = 0;
  for (const url of urls) {
    size += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  console.log(`first load: ${urls.size} files, ${Math.round(size / 1000)} kB with gzip`);
}

/** By the processor time of the page's own thread, which neither the worker nor the GPU adds to. */
async function longestTask(): Promise<void> {
  await open(page, tenThousandBricks());
  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  await type(page, "Space 2 Enter Enter ArrowLeft Enter Shift+ArrowLeft Control+z");
  await page.waitForFunction(() =>
    /\d\d/.test(document.getElementById("clock")?.textContent ?? ""),
  );
  type Event = { name: string; pid: number; tid: number; tdur?: number; args: { name?: string } };
  const events: Event[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threads = events.filter((event) => event.args?.name === "CrRendererMain");
  const longest = events
    .filter(({ pid, tid }) => threads.some((main) => main.pid === pid && main.tid === tid))
    .reduce((most, event) => Math.max(most, event.tdur ?? 0), 0);
  console.log(`10,000 bricks, running and edited: longest task ${Math.round(longest / 1000)} ms`);
}

try {
  const small = scratch("table.npy");
  bricks(["shape", "generate", "--class", "table", "--count", "1", "-o", small]);
  await page.goto(`${home}licences.txt`);
  for (const model of ["classifier", "classifier-int8"]) {
    await compare(small, `models/${model}.safetensors`);
    await compare(tenThousandBricks(), `models/${model}.safetensors`);
  }
  await firstLoad();
  await longestTask();
} finally {
  await finish(browser);
}

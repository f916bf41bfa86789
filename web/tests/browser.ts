// Starts `bricks play` and Chromium, for the tests, the benchmark and the screenshot.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

const COMMAND = process.env.BRICKS ?? "build/bricks";
/** Long, since software rendering on a busy machine is slow. Nothing waits for it when all is well. */
const PATIENCE = 180_000;

const folder = mkdtempSync(join(tmpdir(), "bricks-web-"));
const servers: ChildProcess[] = [];

export function scratch(name: string): string {
  return join(folder, name);
}

export function bricks(words: string[], env: NodeJS.ProcessEnv = {}): Record<string, unknown> {
  const all = [...words, "--json", "--threads", "1"];
  const out = execFileSync(COMMAND, all, { env: { ...process.env, ...env }, stdio: "pipe" });
  return JSON.parse(String(out));
}

/** Gives the address. */
export async function play(...words: string[]): Promise<string> {
  const server = spawn(COMMAND, ["play", "--no-open", "--port", "0", "--json", ...words]);
  servers.push(server);
  const [line] = await once(server.stdout, "data");
  const { url, error } = JSON.parse(String(line));
  if (error) {
    throw new Error(error);
  }
  return url;
}

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", "--num-raster-threads=1"],
  });
}

process.on("exit", () => {
  for (const server of servers) {
    server.kill();
  }
  rmSync(folder, { recursive: true });
});

export async function finish(browser: Browser): Promise<void> {
  await browser.close();
  for (const server of servers) {
    server.kill();
  }
}

/** With reduced motion the page starts paused, and draws each change once. */
export async function newPage(browser: Browser, options: BrowserContextOptions): Promise<Page> {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(PATIENCE);
  return page;
}

/** Waits until the worker has answered everything. */
export async function idle(page: Page): Promise<void> {
  await page.waitForSelector('body[data-busy="false"]', { state: "attached" });
}

export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.waitForSelector("#gallery button", { state: "attached" });
  await idle(page);
}

export async function open(page: Page, path: string): Promise<void> {
  await page.setInputFiles("#file", path);
  await idle(page);
}

/** Moves a slider as a drag would. */
export async function slide(page: Page, id: string, value: number): Promise<void> {
  await page.locator(`#${id}`).fill(String(value));
  await idle(page);
}

/** Presses a button, or picks a choice by its value, without waiting for the view to be drawn. */
export async function press(page: Page, name: string): Promise<void> {
  await page.locator(`[id="${name}"], [value="${name}"]`).first().dispatchEvent("click");
  await idle(page);
}

export async function type(page: Page, keys: string): Promise<void> {
  await page.focus("#view");
  for (const key of keys.split(" ")) {
    await page.keyboard.press(key);
  }
  await idle(page);
}

/** A solid block of 25 by 20 by 20, as typed layers. */
export function tenThousandBricks(): string {
  writeFileSync(scratch("block.txt"), `${`${"#".repeat(25)}\n`.repeat(20)}\n`.repeat(20));
  return scratch("block.txt");
}

/** Presses the step button many times at once. */
export async function step(page: Page, steps: number): Promise<void> {
  await page.evaluate((count) => {
    for (let done = 0; done < count; done++) {
      document.getElementById("step")?.click();
    }
  }, steps);
  await idle(page);
}

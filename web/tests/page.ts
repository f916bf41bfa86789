// The playground, used as a person would use it, in Chromium. The tests share one page.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, afterEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  bricks,
  finish,
  idle,
  launch,
  newPage,
  open,
  play,
  press,
  scratch,
  slide,
  step,
  tenThousandBricks,
  type,
  visit,
} from "./browser.ts";

const INTEGER_MODEL = "models/classifier-int8.safetensors";
/** Version 1: an L of four bricks, one of them silent, short of a target of five. */
const OLD_LINK =
  "#v=1&mode=blueprint&name=ell&bricks=Y2BAAEY4zQhm__v__z8A&target=Y2BAAEYkGoT__UeIAQA";

const browser = await launch();
const page = await newPage(browser, { viewport: { width: 360, height: 560 }, hasTouch: true });
const home = await play();
const trouble: string[] = [];
const requests: string[] = [];
page.on("pageerror", (error) => trouble.push(error.message));
page.on("console", (line) => line.type() === "error" && trouble.push(line.text()));
page.on("request", (request) => requests.push(request.url()));
afterEach(() => assert.deepEqual(trouble.splice(0), []));
after(() => finish(browser));

const lopsided = scratch("lopsided.npy");
bricks(["shape", "generate", "--class", "chair", "--seed", "7", "--count", "1", "-o", lopsided]);
const lopsidedBricks = Number(bricks(["shape", "info", lopsided]).bricks);

async function text(id: string): Promise<string> {
  return (await page.textContent(`#${id}`)) ?? "";
}

async function brickCount(): Promise<number> {
  return Number(/([\d,]+) (working )?brick/.exec(await text("summary"))?.[1].replace(",", ""));
}

async function stepUntil(done: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await done()); tries++) {
    assert.ok(tries < 40, `stuck at ${await text("headline")}, ${await text("summary")}`);
    await step(page, 25);
  }
}

const says = (headline: string) => async () => (await text("headline")) === headline;

async function saved(kind: string): Promise<string> {
  await press(page, "save");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, kind)]);
  const path = scratch(`saved-${download.suggestedFilename()}`);
  await download.saveAs(path);
  return path;
}

async function follow(fragment: string): Promise<void> {
  await page.evaluate(async (hash) => {
    location.hash = hash;
    await new Promise((resolve) => addEventListener("hashchange", resolve));
  }, fragment);
  await idle(page);
}

function file(name: string, contents: string | Uint8Array): string {
  writeFileSync(scratch(name), contents);
  return scratch(name);
}

test("a table is edited into a chair from the keyboard, while its bricks keep their states", async () => {
  await visit(page, home);
  await step(page, 30);
  assert.equal(await text("headline"), "table");
  assert.equal(await text("summary"), "say 100% of 41 bricks");
  await type(page, "Enter PageUp Enter");
  assert.equal(await text("summary"), "say 97% of 42 bricks");
  await type(page, "ArrowLeft ArrowLeft ArrowLeft ArrowLeft e e e e Shift+Enter");
  assert.equal(await brickCount(), 66);
  assert.equal(await text("clock"), "step 30");
  await stepUntil(says("chair"));
  await type(page, "Control+z Control+z");
  assert.equal(await brickCount(), 41);
  await stepUntil(says("table"));
  await type(page, "Control+Shift+z");
  assert.equal(await brickCount(), 42);
});

test("a click or a tap adds, removes, silences and selects, and a drag does not", async () => {
  await open(page, file("cube.txt", "###\n###\n###\n\n".repeat(3)));
  const view = await page.locator("#view").boundingBox();
  assert.ok(view);
  const [x, y] = [view.x + view.width / 2, view.y + view.height / 2];
  const use = async (tool: string, touch: boolean): Promise<number> => {
    await press(page, tool);
    await (touch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
    await idle(page);
    return brickCount();
  };
  assert.equal(await use("add", false), 28);
  assert.equal(await use("remove", true), 27);
  assert.equal(await use("silence", true), 26);
  assert.equal(await use("silence", false), 27);
  await use("inspect", true);
  assert.equal(await page.locator("#probe-state canvas").count(), 2);
  const inner = (await text("probe-title")).match(/1/g)?.length ?? 0;
  assert.equal(await page.locator("#probe-faces canvas").count(), 3 + inner);
  await slide(page, "drop", 100);
  assert.equal(await page.locator("#probe-faces :text('lost')").count(), 3 + inner);
  await slide(page, "drop", 0);
  await type(page, "Escape 2");
  await page.evaluate(() => scrollTo(0, 0));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 10, y);
  await page.mouse.up();
  await idle(page);
  assert.equal(await brickCount(), 27);
  await slide(page, "faults", 30);
  assert.equal(await brickCount(), 27 - 8);
  await slide(page, "faults", 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.ok(await page.locator("#task").evaluate((task) => task.scrollWidth <= task.clientWidth));
});

test("it plays and pauses, and shows a hidden channel", async () => {
  await type(page, "r Space");
  await page.waitForFunction(() => document.getElementById("clock")?.textContent !== "step 0");
  await type(page, "Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  await slide(page, "channel", 3);
  assert.match(await text("legend"), /^-(\d\.\d\d)0\.00\1$/);
  await slide(page, "channel", 0);
});

test("a loaded integer model gives the native states, bit for bit", async () => {
  await open(page, lopsided);
  await open(page, INTEGER_MODEL);
  assert.match(await text("rule-detail"), /in integers/);
  for (const [drop, fire] of [
    [30, 50],
    [0, 100],
  ]) {
    await slide(page, "drop", drop);
    await slide(page, "fire", fire);
    await press(page, "restart");
    await step(page, 20);
    const run = `--steps 20 --drop ${drop / 100} --fire-rate ${fire / 100}`.split(" ");
    const states = scratch("native.npy");
    bricks(["classify", lopsided, "--model", INTEGER_MODEL, ...run, "--states", states]);
    const size = lopsidedBricks * Number(bricks(["model", "info", INTEGER_MODEL]).channels) * 4;
    const native = readFileSync(states).subarray(-size);
    assert.ok(new Set(native).size > 200);
    assert.ok(
      readFileSync(await saved("states"))
        .subarray(-size)
        .equals(native),
    );
  }
});

test("every voxel format opens, and saves as the command does", async () => {
  const tight = scratch("tight.txt");
  bricks(["shape", "convert", lopsided, tight]);
  for (const kind of [".npz", ".vox", ".binvox", ".txt"]) {
    bricks(["shape", "convert", lopsided, scratch(`shape${kind}`)]);
    await open(page, scratch("cube.txt"));
    await open(page, scratch(`shape${kind}`));
    assert.equal(await brickCount(), lopsidedBricks, kind);
    bricks(["shape", "convert", await saved(kind.replace("z", "y")), scratch("back.txt")]);
    assert.equal(readFileSync(scratch("back.txt"), "utf8"), readFileSync(tight, "utf8"), kind);
  }
});

test("a bad file gets a message, and leaves the shape as it was", async () => {
  const model = readFileSync(INTEGER_MODEL);
  const cases: [string, string | Uint8Array, RegExp][] = [
    ["empty.vox", "", /empty/],
    ["cut.npz", readFileSync(scratch("shape.npz")).subarray(0, 90), /cut off/],
    ["cut.safetensors", model.subarray(0, 5000), /cut off before the end/],
    ["broken.safetensors", Buffer.from(model).fill("}", 20, 30), /broken header/],
    ["weights.txt", "float percieve_bias[84] = {1", /it has no array/],
    ["mesh.obj", "v 0 0 0", /bricks play/],
    ["notes.doc", "words", /not a kind of shape file/],
    ["long.txt", "#".repeat(600), /limit of 500/],
  ];
  for (const [name, contents, cause] of cases) {
    await open(page, file(name, contents));
    assert.ok((await text("message-text")).startsWith(`${name}: `), await text("message-text"));
    assert.match(await text("message-text"), cause);
    await step(page, 1);
    assert.equal(await brickCount(), lopsidedBricks);
  }
});

test("names from a dropped file stay text", async () => {
  const model = readFileSync(INTEGER_MODEL, "latin1").replace("chair", "<hr/>");
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    const contents = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
    dataTransfer.items.add(new File([contents], "<hr>.safetensors"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, model);
  await idle(page);
  await stepUntil(says("<hr/>"));
  assert.equal(await text("rule-title"), "<hr>.safetensors:");
  assert.equal(await page.locator("hr").count(), 0);
});

test("a cut is found and regrown by the blueprint, and so is the shape from a seed", async () => {
  await page.locator("[value=blueprint]").evaluate((choice: HTMLInputElement) => {
    choice.checked = true;
  });
  await press(page, "repair");
  await stepUntil(says("whole"));
  await type(page, "4 Enter Enter");
  assert.match(await text("summary"), /missing/);
  await stepUntil(says("damage found"));
  assert.ok((await brickCount()) < lopsidedBricks);
  await press(page, "grow");
  await stepUntil(says("healed"));
  assert.equal(await text("summary"), `${lopsidedBricks} bricks`);
  await press(page, "seed");
  assert.ok((await brickCount()) < lopsidedBricks / 4);
  await stepUntil(says("healed"));
  bricks(["shape", "convert", await saved(".npy"), scratch("back.txt")]);
  assert.deepEqual(readFileSync(scratch("back.txt")), readFileSync(scratch("tight.txt")));
});

test("a rod regrows at a shift, its asks are plotted, and undo brings the outline back", async () => {
  await open(page, file("rod.txt", "#".repeat(20)));
  await press(page, "seed");
  await stepUntil(says("healed"));
  const plotsAsks = await page.locator("#plot").evaluate((plot: HTMLCanvasElement) => {
    const image = plot.getContext("2d")?.getImageData(0, 0, plot.width, plot.height);
    return new Uint32Array(image?.data.buffer ?? new ArrayBuffer(0)).includes(0xff48b6ff);
  });
  assert.ok(plotsAsks);
  await type(page, "Control+z");
  assert.equal(await text("summary"), "20 bricks");
});

test("the learned rule regrows most of one of its shapes from a seed", async () => {
  await press(page, "learned");
  assert.match(await text("message-text"), /trained on/);
  const whole = await brickCount();
  await press(page, "seed");
  const missing = async () => Number(/(\d+) missing/.exec(await text("summary"))?.[1] ?? 0);
  assert.ok((await missing()) > whole / 2);
  await stepUntil(async () => (await missing()) < whole / 2);
});

test("a shared link opens the same scene, and so does one of version 1", async () => {
  await follow(OLD_LINK);
  assert.equal(await text("summary"), "3 bricks, 2 missing");
  await type(page, "1 Enter PageUp Enter");
  await press(page, "share");
  const link = await page.inputValue("#link");
  await page.goto("about:blank");
  await visit(page, link);
  assert.equal(await page.getAttribute("body", "data-mode"), "blueprint");
  await press(page, "share");
  assert.equal(await page.inputValue("#link"), link);
  await page.keyboard.press("Escape");
  assert.match(await text("summary"), /^4 bricks/);
  await follow(OLD_LINK.slice(0, -9));
  assert.match(await text("message-text"), /cut off or damaged/);
  await follow("#v=2");
  assert.match(await text("message-text"), /later release/);
});

test("an exported site runs in a folder of another server, with a user's mesh and model", async () => {
  const site = scratch("site/play");
  bricks(["shape", "convert", scratch("cube.txt"), scratch("mine.stl")]);
  bricks(["play", scratch("mine.stl"), "--fit", "4", "--model", INTEGER_MODEL, "--export", site]);
  const server = createServer(({ url = "" }, response) => {
    const name = url.replace("/play/", "") || "index.html";
    const kind = { html: "text/html", css: "text/css", js: "text/javascript" }[name.split(".")[1]];
    response.writeHead(200, { "Content-Type": kind ?? "application/octet-stream" });
    response.end(readFileSync(`${site}/${name}`));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/play/`;
  try {
    await visit(page, address);
  } finally {
    server.close();
    server.closeAllConnections();
  }
  assert.equal(await brickCount(), 64);
  assert.equal(await text("rule-title"), "classifier-int8.safetensors:");
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(home) && !url.startsWith(address)),
    [],
  );
  const sizes = readdirSync(site).map((name) => gzipSync(readFileSync(`${site}/${name}`)).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 2e6);
});

test("ten thousand bricks run, and can be edited", async () => {
  await open(page, tenThousandBricks());
  await type(page, ". 2 Enter Enter");
  assert.equal(await text("clock"), "step 1");
  assert.equal(await brickCount(), 9999);
});

test("the server gives only its own files", async () => {
  assert.equal((await fetch(`${home}bricks`)).status, 404);
  assert.equal((await fetch(home, { method: "POST" })).status, 405);
  assert.equal((await fetch(`${home}engine.wasm`)).headers.get("content-type"), "application/wasm");
});

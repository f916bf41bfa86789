// A scene as the fragment of a link, which a browser never sends to the server.
// docs/playground.md gives the format.
import { deflateSync, inflateSync } from "fflate";
import { type Bricks, FAULTY, MOST_BRICKS, ROW, reflag, SILENCED, tidy } from "./cells.ts";
import { MODES, type Scene } from "./protocol.ts";

const VERSION = "1";
const MOST_BYTES = MOST_BRICKS * ROW * Int16Array.BYTES_PER_ELEMENT;
const MOST_NAME = 200;

function pack(bricks: Bricks): string {
  const steps = Int16Array.from(bricks, (value, at) => value - (bricks[at - ROW] ?? 0));
  const bytes = deflateSync(new Uint8Array(steps.buffer), { level: 9 });
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text: string): Bricks {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
  const bytes = inflateSync(packed, { out: new Uint8Array(MOST_BYTES + 1) });
  const rows = Int32Array.from(new Int16Array(bytes.slice().buffer));
  if (rows.length === 0 || rows.length % ROW !== 0) {
    throw new Error("no whole rows");
  }
  for (let at = ROW; at < rows.length; at++) {
    rows[at] += rows[at - ROW];
  }
  return tidy(reflag(rows, (flags) => (flags & (SILENCED | FAULTY) ? SILENCED : 0)));
}

export function fragmentOf({ mode, name, bricks, target }: Scene): string {
  const fields = new URLSearchParams({ v: VERSION, mode, name, bricks: pack(bricks) });
  if (mode !== "classify") {
    fields.set("target", pack(target));
  }
  return `#${fields}`;
}

export function sceneOf(fragment: string): Scene {
  const fields = new URLSearchParams(fragment.slice(1));
  if (Number(fields.get("v")) > Number(VERSION)) {
    throw new Error("the link was made by a later release of Bricks");
  }
  try {
    const mode = MODES.find((known) => known === fields.get("mode"));
    if (!mode || fields.get("v") !== VERSION) {
      throw new Error("no mode or no version");
    }
    return {
      mode,
      name: (fields.get("name") ?? "shape").slice(0, MOST_NAME),
      bricks: unpack(fields.get("bricks") ?? ""),
      target: mode === "classify" ? new Int32Array() : unpack(fields.get("target") ?? ""),
    };
  } catch (cause) {
    throw new Error("the link is cut off or damaged", { cause });
  }
}

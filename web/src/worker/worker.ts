// The engine runs here, off the page's thread, so that no shape is large enough to block input.
import type { Answer, Request } from "../client.ts";
import { Engine } from "./engine.ts";
import { Session } from "./session.ts";

async function fetchBytes(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(name);
  if (!response.ok) {
    throw new Error(`${name}: the server answered ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

async function start(): Promise<Session> {
  const [code, classifier] = await Promise.all([
    fetchBytes("engine.wasm"),
    fetchBytes("classifier.safetensors"),
  ]);
  if (!WebAssembly.validate(code)) {
    throw new Error("this browser cannot run WebAssembly with SIMD");
  }
  return new Session(await Engine.create(code), classifier, () => fetchBytes("repair.safetensors"));
}

const started = start();

async function answer({ method, values }: Request): Promise<void> {
  const reply: Answer = {};
  try {
    const session = await started;
    try {
      reply.result = await Reflect.apply(session[method], session, values);
    } finally {
      reply.frame = session.frame();
    }
  } catch (failure) {
    reply.failure = failure instanceof Error ? failure.message : String(failure);
  }
  postMessage(reply);
}

let turn = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  turn = turn.then(() => answer(data));
});

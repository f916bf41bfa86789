// Calls into the C engine in web/engine: values are copied in and out, and failures are thrown.
import { File, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";
import { type Bricks, countOf, ROW, tidy } from "../cells.ts";
import type { NamedFile } from "../protocol.ts";
import { type Heap, jsonImports, zipImports } from "./host.ts";

/** Text and arrays go in as addresses. */
type Value = number | boolean | string | ArrayBufferView;

/** A list of bricks as the engine takes it: points, and how many. */
export function points(bricks: Bricks): [Int32Array, number] {
  return [bricks.filter((_, at) => at % ROW < 3), countOf(bricks)];
}

export class Engine implements Heap {
  /** What the engine has remarked on since this was last emptied. */
  readonly notes: string[] = [];
  private readonly folder = new PreopenDirectory(".", new Map());
  private exports: WebAssembly.Exports = {};

  static async create(code: BufferSource): Promise<Engine> {
    const engine = new Engine();
    const wasi = new WASI([], [], [], { debug: false });
    // After the three standard streams, which nothing uses.
    wasi.fds[3] = engine.folder;
    const { instance } = await WebAssembly.instantiate(code, {
      wasi_snapshot_preview1: wasi.wasiImport,
      host: {
        ...jsonImports(engine),
        ...zipImports(engine, (path) => engine.contents(path)),
        note: (text: number) => engine.notes.push(engine.text(text)),
      },
    });
    engine.exports = instance.exports;
    wasi.initialize({ exports: { ...instance.exports, memory: engine.memory } });
    return engine;
  }

  private get memory(): WebAssembly.Memory {
    return this.exports.memory as WebAssembly.Memory;
  }

  bytes(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, address >>> 0, size);
  }

  text(address: number): string {
    const rest = new Uint8Array(this.memory.buffer, address >>> 0);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  allocateText(text: string): number {
    return this.allocate(new TextEncoder().encode(`${text}\0`));
  }

  private allocate({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.call("allocate", byteLength);
    if (address === 0) {
      throw new Error("out of memory");
    }
    this.bytes(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  /** For an export that cannot fail. */
  call(name: string, ...values: Value[]): number {
    const borrowed: number[] = [];
    const pass = (value: Value): number => {
      if (typeof value === "number" || typeof value === "boolean") {
        return Number(value);
      }
      const address = typeof value === "string" ? this.allocateText(value) : this.allocate(value);
      borrowed.push(address);
      return address;
    };
    try {
      return (this.exports[name] as (...values: number[]) => number)(...values.map(pass));
    } finally {
      for (const address of borrowed) {
        this.call("release", address);
      }
    }
  }

  /** For one that returns a status. */
  run(name: string, ...values: Value[]): void {
    if (this.call(name, ...values) !== 0) {
      throw new Error(this.text(this.call("last_error")));
    }
  }

  /** For one that gives a result too. */
  get(name: string, ...values: Value[]): ArrayBuffer {
    this.run(name, ...values);
    return this.bytes(this.call("result_address"), this.call("result_size")).slice().buffer;
  }

  /** For one whose result is points. */
  getBricks(name: string, ...values: Value[]): Bricks {
    const list = new Int32Array(this.get(name, ...values));
    const rows = new Int32Array((list.length / 3) * ROW);
    list.forEach((value, at) => {
      rows[at + Math.floor(at / 3)] = value;
    });
    return tidy(rows);
  }

  private contents(name: string): Uint8Array {
    return (this.folder.dir.contents.get(name) as File).data;
  }

  /** The engine can read the file while `action` lasts. */
  reading<Result>({ name, bytes }: NamedFile, action: () => Result): Result {
    this.folder.dir.contents.set(name, new File(bytes));
    try {
      return action();
    } finally {
      this.folder.dir.contents.clear();
    }
  }

  /** Calls an export that takes a path first, and gives what it wrote there. */
  write(name: string, path: string, ...values: Value[]): Uint8Array {
    try {
      this.run(name, path, ...values);
      return this.contents(path);
    } finally {
      this.folder.dir.contents.clear();
    }
  }
}

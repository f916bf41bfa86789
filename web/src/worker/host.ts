// The plumbing that the engine borrows from the browser: engine/platform/json.c and zip.c call these.
import { type UnzipFileInfo, unzipSync } from "fflate";

export interface Heap {
  bytes(address: number, size: number): Uint8Array;
  text(address: number): string;
  /** The engine frees it. */
  allocateText(text: string): number;
}

const NONE = -1;

/** As jansson's json_type. */
function typeOf(value: unknown): number {
  const types = [
    typeof value === "object" && value !== null && !Array.isArray(value),
    Array.isArray(value),
    typeof value === "string",
    Number.isSafeInteger(value),
    typeof value === "number",
    value === true,
    value === false,
    value === null,
  ];
  return types.indexOf(true);
}

export function jsonImports(heap: Heap): WebAssembly.ModuleImports {
  const values = new Map<number, unknown>();
  let handles = 0;
  const hold = (value: unknown): number => {
    values.set(handles, value);
    return handles++;
  };
  const child = (handle: number, key: string | number): number => {
    const parent = values.get(handle) as Record<string | number, unknown>;
    return Object.hasOwn(parent, key) ? hold(parent[key]) : NONE;
  };
  return {
    json_parse(address: number, size: number): number {
      try {
        return hold(JSON.parse(new TextDecoder().decode(heap.bytes(address, size))));
      } catch {
        return NONE;
      }
    },
    json_member: (handle: number, key: number) => child(handle, heap.text(key)),
    json_item: child,
    json_type: (handle: number) => typeOf(values.get(handle)),
    json_length: (handle: number) => (values.get(handle) as unknown[]).length,
    json_number: (handle: number) => values.get(handle),
    json_text: (handle: number) => heap.allocateText(values.get(handle) as string),
    json_release: (handle: number) => values.delete(handle),
  };
}

export function zipImports(
  heap: Heap,
  read: (path: string) => Uint8Array,
): WebAssembly.ModuleImports {
  let path = "";
  let members: UnzipFileInfo[] = [];
  return {
    zip_open(address: number): number {
      path = heap.text(address);
      members = [];
      try {
        unzipSync(read(path), { filter: (member) => members.push(member) < 0 });
        return members.length;
      } catch {
        return NONE;
      }
    },
    zip_locate: (name: number) =>
      members.findIndex((member) => member.name.toLowerCase() === heap.text(name)),
    zip_size: (index: number, packed: number) =>
      packed ? members[index].size : members[index].originalSize,
    zip_unpack(index: number, address: number): boolean {
      const { name, originalSize } = members[index];
      let at = 0;
      try {
        const bytes = unzipSync(read(path), { filter: () => at++ === index })[name];
        heap.bytes(address, originalSize).set(bytes);
        return bytes.length === originalSize;
      } catch {
        return false;
      }
    },
  };
}

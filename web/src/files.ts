// Opening, saving and sharing.
import { bricksAt, type Cell } from "./cells.ts";
import type { Client } from "./client.ts";
import { busyWith, byId, element, input, onClick, setText, tell } from "./dom.ts";
import { fragmentOf, sceneOf } from "./link.ts";
import type { NamedFile } from "./protocol.ts";

const MOST_FILE_BYTES = 1 << 28;

/** What `bricks play` was given; docs/playground.md gives the format. */
interface Start {
  shape?: { name: string; bricks: Cell[] };
  model?: { name: string; file: string };
}

function download({ name, bytes }: NamedFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function openFiles(client: Client, files: File[]): Promise<void> {
  for (const file of files) {
    if (file.size > MOST_FILE_BYTES) {
      throw new Error(`${file.name}: is over the page's limit of 256 MiB`);
    }
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name}: is a folder, or cannot be read`);
    });
    tell(await client.call("open", { name: file.name, bytes: new Uint8Array(bytes) }));
  }
}

async function openLink(client: Client): Promise<void> {
  if (location.hash.length > 1) {
    tell(await client.call("visit", sceneOf(location.hash)));
  }
}

export async function openStart(client: Client): Promise<void> {
  const response = await fetch("start.json");
  const { shape, model }: Start = response.ok ? await response.json() : {};
  if (model) {
    const bytes = new Uint8Array(await (await fetch(model.file)).arrayBuffer());
    await client.call("openModel", { name: model.name, bytes });
  }
  if (shape) {
    tell(await client.call("put", shape.name, bricksAt(shape.bricks)));
  }
  await openLink(client);
}

function bindDropping(client: Client): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    void busyWith(openFiles(client, [...(event.dataTransfer?.files ?? [])]));
  });
}

function bindSharing(client: Client): void {
  onClick("share", () => {
    if (client.frame) {
      input("link").value = new URL(fragmentOf(client.frame.scene), location.href).href;
      setText("copy", "Copy");
      // Browsers give the clipboard only to pages on HTTPS or localhost.
      byId("copy").hidden = !isSecureContext;
      element("share-dialog", HTMLDialogElement).showModal();
      input("link").select();
    }
  });
  onClick("copy", async () => {
    await navigator.clipboard.writeText(input("link").value);
    setText("copy", "Copied");
  });
  addEventListener("hashchange", () => openLink(client));
}

export function bindFiles(client: Client): void {
  onClick("open", () => input("file").click());
  input("file").addEventListener("change", () => {
    void busyWith(openFiles(client, [...(input("file").files ?? [])]));
    input("file").value = "";
  });
  const saving = element("save-dialog", HTMLDialogElement);
  onClick("save", () => saving.showModal());
  saving.addEventListener("submit", async ({ submitter }) => {
    const kind = submitter?.getAttribute("value");
    if (kind) {
      download(await (kind === "states" ? client.call("saveStates") : client.call("save", kind)));
    }
  });
  bindDropping(client);
  bindSharing(client);
}

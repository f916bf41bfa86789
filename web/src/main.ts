// Puts the page together.
import { Client } from "./client.ts";
import { busyWith, element, onClick, setText, tellFailure } from "./dom.ts";
import { bindFiles, openStart } from "./files.ts";
import { bindKeys } from "./keys.ts";
import { Panel } from "./panel/panel.ts";
import { Tools } from "./tools.ts";
import { Transport } from "./transport.ts";
import { Stage } from "./view/stage.ts";

async function main(): Promise<void> {
  if (location.protocol === "file:") {
    throw new Error("browsers run this page only from a web server; try `bricks play`");
  }
  const client = new Client();
  const stage = new Stage(element("view", HTMLCanvasElement));
  const tools = new Tools(client, stage);
  const panel = new Panel(client);
  const transport = new Transport(client);
  bindFiles(client);
  bindKeys(stage, tools);
  onClick("fit", () => stage.frameAll());
  await client.call("restart");
  await openStart(client).catch(tellFailure);

  let showing = -1;
  client.onFrame = (frame) => {
    if (frame.showing !== showing) {
      showing = frame.showing;
      tools.forget();
    }
    stage.show(frame);
    panel.show(frame);
    tools.refresh();
  };
  await client.call("begin");
  panel.sendConditions();
  transport.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

// Whatever a control starts and does not wait for ends up here if it fails.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  tellFailure(event.reason);
});

busyWith(main()).catch((failure) => {
  setText("headline", "Cannot start");
  tellFailure(failure);
});

// The keyboard. The help dialog lists these keys.
import type { Cell } from "./cells.ts";
import { byId } from "./dom.ts";
import { TOOL_NAMES, type Tools } from "./tools.ts";
import type { Stage } from "./view/stage.ts";

type Actions = Partial<Record<string, () => void>>;

const TURN = Math.PI / 16;
const ZOOM = 1.2;

function click(id: string): () => void {
  return () => byId(id).click();
}

function inView(stage: Stage, tools: Tools, shift: boolean): Actions {
  const { right, away } = stage.bearings();
  const arrow =
    ([x, y]: Cell, sense: number, around: number, down: number) =>
    () =>
      shift ? stage.orbit(around * sense, down * sense, 1) : tools.move([x * sense, y * sense, 0]);
  const raise = (): void => tools.move([0, 0, 1]);
  const lower = (): void => tools.move([0, 0, -1]);
  return {
    arrowright: arrow(right, 1, TURN, 0),
    arrowleft: arrow(right, -1, TURN, 0),
    arrowup: arrow(away, 1, 0, -TURN),
    arrowdown: arrow(away, -1, 0, -TURN),
    pageup: raise,
    e: raise,
    pagedown: lower,
    q: lower,
    enter: () => tools.useAtCursor(shift),
    " ": click("play"),
  };
}

function anywhere(stage: Stage, tools: Tools): Actions {
  const closer = (): void => stage.orbit(0, 0, 1 / ZOOM);
  return {
    ...Object.fromEntries(TOOL_NAMES.map((tool, at) => [at + 1, () => tools.pick(tool)])),
    "+": closer,
    "=": closer,
    "-": () => stage.orbit(0, 0, ZOOM),
    f: click("fit"),
    r: click("restart"),
    ".": click("step"),
    "?": click("help"),
    escape: click("deselect"),
  };
}

export function bindKeys(stage: Stage, tools: Tools): void {
  addEventListener("keydown", (event) => {
    const viewed = event.target === stage.canvas;
    const actions: Actions =
      event.ctrlKey || event.metaKey
        ? { z: click(event.shiftKey ? "redo" : "undo"), y: click("redo") }
        : {
            ...anywhere(stage, tools),
            ...(event.target === document.body ? { " ": click("play") } : {}),
            ...(viewed ? inView(stage, tools, event.shiftKey) : {}),
          };
    const action = actions[event.key.toLowerCase()];
    if (action && !event.altKey && !document.querySelector("dialog[open]")) {
      event.preventDefault();
      action();
    }
  });
}

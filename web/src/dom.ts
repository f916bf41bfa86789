// Small helpers for the page. Text only ever goes in as text.

export function element<Type extends Element>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} called ${id}`);
  }
  return found;
}

export function byId(id: string): HTMLElement {
  return element(id, HTMLElement);
}

export function input(id: string): HTMLInputElement {
  return element(id, HTMLInputElement);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, which spares a screen reader from repeating it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) {
    byId(id).textContent = text;
  }
}

export function onClick(id: string, action: () => void): void {
  byId(id).addEventListener("click", action);
}

/** The value of the checked button in a group. */
export function chosen(id: string): string {
  return byId(id).querySelector<HTMLInputElement>(":checked")?.value ?? "";
}

export function choose(id: string, value: string): void {
  for (const button of byId(id).querySelectorAll("input")) {
    button.checked = button.value === value;
  }
}

/** Keeps the label beside a slider up to date, and returns a way to refresh it. */
export function slider(
  id: string,
  label: (value: number) => string,
  changed: () => void,
): () => void {
  const refresh = (): void => {
    const text = label(input(id).valueAsNumber);
    setText(`${id}-value`, text);
    input(id).setAttribute("aria-valuetext", text);
  };
  input(id).addEventListener("input", () => {
    refresh();
    changed();
  });
  refresh();
  return refresh;
}

/** A cleared context that draws in CSS pixels, sharply. */
export function sketch(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) {
    throw new Error("this browser cannot draw on a canvas");
  }
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

const REMARK_MILLISECONDS = 10_000;
let fading = 0;

/** A failure stays until it is dismissed. */
export function tell(text: string, failure = false): void {
  clearTimeout(fading);
  if (!failure) {
    fading = window.setTimeout(
      () => byId("message").toggleAttribute("hidden", true),
      REMARK_MILLISECONDS,
    );
  }
  byId("message").hidden = text === "";
  byId("message").classList.toggle("failure", failure);
  setText("message-text", text);
}

export function tellFailure(failure: unknown): void {
  tell(failure instanceof Error ? failure.message : String(failure), true);
}

let jobs = 0;

/** Marks the page as busy meanwhile. If that lasts, the style sheet shows it. */
export async function busyWith<Result>(job: Promise<Result>): Promise<Result> {
  document.body.dataset.busy = String(++jobs > 0);
  try {
    return await job;
  } finally {
    document.body.dataset.busy = String(--jobs > 0);
  }
}

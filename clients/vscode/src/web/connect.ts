import { type Pages, READY } from "../panels/messages";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };

const extension = acquireVsCodeApi();

/** Stores the id of what the page shows, which its panel gets back after a reload. */
export function bookmark(id: string): void {
  extension.setState(id);
}

/** Draws each new state of the page, and returns the function that sends the page's actions. */
export function connect<Name extends keyof Pages>(
  draw: (state: Pages[Name]["state"]) => void,
): (action: Pages[Name]["action"]) => void {
  let drawn = "";
  window.addEventListener("message", ({ data }: MessageEvent<Pages[Name]["state"]>) => {
    // Drawing the same state again would clear the user's selection and interrupt a click.
    const arrived = JSON.stringify(data);
    if (arrived !== drawn) {
      drawn = arrived;
      draw(data);
    }
  });
  extension.postMessage(READY);
  return (action) => extension.postMessage(action);
}

// The messages between a panel and its page. The panel sends a state, and the page sends actions.
import type { Evaluation, Location, Preview, RowFilter, Trace } from "../protocol";

export interface Reveal {
  kind: "reveal";
  location: Location;
}

export interface Result {
  text: string;
  isMarkdown: boolean;
  phase: "streaming" | "done" | "abandoned";
}

export interface Pages {
  evaluation: {
    /** `isLost` says that the server which held the evaluation has ended. */
    state: Evaluation & { filter: RowFilter; isLost: boolean };
    action:
      | { kind: "cancel" | "resume" | "earlier" | "later" }
      | { kind: "filter"; filter: RowFilter }
      | { kind: "openTrace"; row: number; column: number };
  };
  preview: {
    state: { uri: string; preview: Preview } | { notice: string };
    action:
      | Reveal
      | { kind: "copy"; text: string; warning: string | null }
      | { kind: "run"; uri: string }
      | { kind: "setSample"; uri: string; name: string; text: string };
  };
  result: {
    state: Result & { number: number; count: number };
    action: { kind: "copy" | "insert" | "replace" | "earlier" | "later" };
  };
  trace: {
    state: Trace;
    action:
      Reveal | { kind: "runAgain"; id: string; reuse: boolean } | { kind: "saveCase" | "debug"; id: string };
  };
}

/** A page sends this when it loads. It loads again each time that its tab comes into view. */
export const READY = "ready";

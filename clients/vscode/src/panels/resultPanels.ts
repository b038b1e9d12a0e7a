import * as vscode from "vscode";
import { copy } from "../copy";
import type { ShowResultParams, StreamParams } from "../protocol";
import type { WorkingEditor } from "../workingEditor";
import { Panel } from "./panel";

interface Result {
  panel: Panel<"result">;
  text: string;
  /** The text that the buttons use. It is set when the run has ended. */
  plain?: string;
}

/** Shows each `dialog` result in a tab of its own, as the last one may not have been read yet. */
export class ResultPanels {
  private readonly streams = new Map<string, Result>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly working: WorkingEditor,
  ) {}

  isStreaming(run: string | null): boolean {
    return run !== null && this.streams.has(run);
  }

  stream({ run, title, text }: StreamParams): void {
    if (text === null) {
      this.abandon(run);
      return;
    }
    const result = this.streams.get(run) ?? this.open(title);
    this.streams.set(run, result);
    result.text = text;
    result.panel.show({ text, isMarkdown: true, phase: "streaming" });
  }

  show({ run, title, text, format, plain }: ShowResultParams): void {
    const streamed = this.streams.get(run ?? "");
    this.streams.delete(run ?? "");
    const result = streamed && !streamed.panel.isClosed ? streamed : this.open(title);
    result.plain = plain;
    result.panel.show({ text, isMarkdown: format === "markdown", phase: "done" }, title);
  }

  endStreams(): void {
    [...this.streams.keys()].forEach((run) => this.abandon(run));
  }

  private abandon(run: string): void {
    const result = this.streams.get(run);
    this.streams.delete(run);
    result?.panel.show({ text: result.text, isMarkdown: true, phase: "abandoned" });
  }

  private open(title: string): Result {
    const result: Result = {
      text: "",
      panel: new Panel({
        page: "result",
        title,
        extensionUri: this.extensionUri,
        place: this.working.columnBeside,
        onAction: async ({ kind }) => {
          if (result.plain !== undefined) {
            await (kind === "copy" ? copy(result.plain) : this.write(result.plain, kind));
          }
        },
      }),
    };
    return result;
  }

  private async write(text: string, how: "insert" | "replace"): Promise<void> {
    const editor = this.working.current;
    if (!editor) {
      void vscode.window.showInformationMessage("Click into a file first, where the result should go.");
      return;
    }
    const { selection, document, viewColumn } = editor;
    if (how === "replace" && selection.isEmpty) {
      void vscode.window.showInformationMessage("Select the text to replace first.");
      return;
    }
    const isDone = await editor.edit((edit) =>
      how === "replace" ? edit.replace(selection, text) : edit.insert(selection.end, text),
    );
    if (!isDone) {
      throw new Error("The editor refused the change. The file may be read-only.");
    }
    // The editor gets the focus, so that Undo applies to this change.
    await vscode.window.showTextDocument(document, viewColumn);
  }
}

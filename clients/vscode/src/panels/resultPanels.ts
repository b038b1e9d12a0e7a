import * as vscode from "vscode";
import { copy } from "../copy";
import type { ShowResultParams, StreamParams } from "../protocol";
import { freeTitle, resultColumn } from "../resultTabs";
import type { WorkingEditor } from "../workingEditor";
import type { Result } from "./messages";
import { Panel } from "./panel";

interface Tab {
  panel: Panel<"result">;
  pipeline: string;
  /** The oldest comes first. `plain` is the text that the buttons use. It is set when the run has ended. */
  results: (Result & { plain?: string })[];
  index: number;
}

/** Shows `dialog` results. A pipeline's tab is used again, and keeps its earlier results, which may be unread. */
export class ResultPanels {
  private readonly tabs = new Set<Tab>();
  /** For each run that is writing, its tab and the place of its result there. */
  private readonly streams = new Map<string, { tab: Tab; index: number; cancel: () => void }>();
  private isWriting = false;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly working: WorkingEditor,
  ) {}

  isStreaming(run: string | null): boolean {
    return run !== null && this.streams.has(run);
  }

  /** `cancel` is called if the user closes the tab before the run has ended. */
  stream({ run, title, text }: StreamParams, cancel: () => void): void {
    if (text === null) {
      this.abandon(run);
      return;
    }
    const stream = this.streams.get(run) ?? { ...this.add(title), cancel };
    this.streams.set(run, stream);
    stream.tab.results[stream.index] = { text, isMarkdown: true, phase: "streaming" };
    draw(stream.tab);
  }

  show({ run, title, text, format, plain }: ShowResultParams): void {
    const stream = this.streams.get(run ?? "");
    this.streams.delete(run ?? "");
    const { tab, index } = stream && !stream.tab.panel.isClosed ? stream : this.add(title);
    tab.results[index] = { text, isMarkdown: format === "markdown", phase: "done", plain };
    draw(tab);
  }

  endStreams(): void {
    [...this.streams.keys()].forEach((run) => this.abandon(run));
  }

  private abandon(run: string): void {
    const stream = this.streams.get(run);
    this.streams.delete(run);
    const result = stream?.tab.results[stream.index];
    if (stream && result) {
      result.phase = "abandoned";
      draw(stream.tab);
    }
  }

  /** Brings a tab of the pipeline into view, and returns the place of its next result. */
  private add(pipeline: string): { tab: Tab; index: number } {
    const idle = [...this.tabs].find(
      (tab) => tab.pipeline === pipeline && tab.results.at(-1)?.phase !== "streaming",
    );
    if (idle && !idle.panel.isVisible) {
      idle.panel.tab.reveal(resultColumn(this.working), true);
    }
    const tab = idle ?? this.open(pipeline);
    tab.index = tab.results.length;
    return { tab, index: tab.index };
  }

  private open(pipeline: string): Tab {
    const titles = [...this.tabs].map(({ panel }) => panel.tab.title);
    const panel = new Panel({
      page: "result",
      title: freeTitle(pipeline, titles),
      extensionUri: this.extensionUri,
      place: resultColumn(this.working),
      onAction: async ({ kind }) => {
        const plain = tab.results[tab.index]?.plain;
        if (kind === "earlier" || kind === "later") {
          const index = tab.index + (kind === "earlier" ? -1 : 1);
          tab.index = tab.results[index] ? index : tab.index;
          draw(tab);
        } else if (plain !== undefined) {
          await (kind === "copy" ? copy(plain) : this.writeOnce(plain, kind));
        }
      },
    });
    const tab: Tab = { panel, pipeline, results: [], index: 0 };
    this.tabs.add(tab);
    panel.tab.onDidDispose(() => {
      this.tabs.delete(tab);
      [...this.streams.values()].find((stream) => stream.tab === tab)?.cancel();
    });
    return tab;
  }

  /** The editor refuses an edit that is made before the last one has been applied. */
  private async writeOnce(text: string, how: "insert" | "replace"): Promise<void> {
    if (!this.isWriting) {
      this.isWriting = true;
      await this.write(text, how).finally(() => (this.isWriting = false));
    }
  }

  private async write(text: string, how: "insert" | "replace"): Promise<void> {
    const editor = this.working.current;
    if (!editor) {
      void vscode.window.showInformationMessage(
        vscode.l10n.t("Click into a file first, where the result should go."),
      );
      return;
    }
    const { selection, document, viewColumn } = editor;
    if (how === "replace" && selection.isEmpty) {
      void vscode.window.showInformationMessage(vscode.l10n.t("Select the text to replace first."));
      return;
    }
    const isDone = await editor.edit((edit) =>
      how === "replace" ? edit.replace(selection, text) : edit.insert(selection.end, text),
    );
    if (!isDone) {
      throw new Error(vscode.l10n.t("The editor refused the change. The file may be read-only."));
    }
    // The editor gets the focus, so that Undo applies to this change.
    await vscode.window.showTextDocument(document, viewColumn);
  }
}

function draw({ panel, results, index }: Tab): void {
  const result = results[index];
  if (result) {
    const { text, isMarkdown, phase } = result;
    panel.show({ text, isMarkdown, phase, number: index + 1, count: results.length });
  }
}

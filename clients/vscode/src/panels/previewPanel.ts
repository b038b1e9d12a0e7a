import * as vscode from "vscode";
import { copy } from "../copy";
import { asPosition, isSource } from "../documents";
import { notify } from "../notify";
import { messageOf } from "../problem";
import { type DebugCall, type Preview, RUN_FILE, SET_SAMPLE } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";
import type { Pages } from "./messages";
import { Panel, type Place } from "./panel";

const PAUSE_MILLISECONDS = 120;
const NO_SOURCE = vscode.l10n.t("Click into a pipeline or an IBC-Inter program to see its prompts.");
const NO_SERVER = vscode.l10n.t("The preview shows once the intently server runs.");

interface Caret {
  document: vscode.TextDocument;
  position: vscode.Position;
}

function caretIn(editor: vscode.TextEditor | undefined): Caret | undefined {
  return editor && isSource(editor.document)
    ? { document: editor.document, position: editor.selection.active }
    : undefined;
}

async function caretAt(call: DebugCall | undefined): Promise<Caret | undefined> {
  return (
    call && {
      document: await vscode.workspace.openTextDocument(vscode.Uri.parse(call.uri)),
      position: new vscode.Position(call.line, 0),
    }
  );
}

/** Shows the prompt at the caret. In a file that has no prompts, it keeps showing the last one. */
export class PreviewPanel implements vscode.Disposable {
  private panel: Panel<"preview"> | undefined;
  private shown: Caret | undefined;
  /** The call at which the debugger has stopped. It is shown until the user moves the caret. */
  private call: DebugCall | undefined;
  private timer: NodeJS.Timeout | undefined;
  private latestUpdate = 0;
  private sentSamples: Promise<unknown> = Promise.resolve();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly working: WorkingEditor,
  ) {
    const follow = (document: vscode.TextDocument | undefined) => {
      if (this.panel?.isVisible && document && isSource(document)) {
        this.refresh();
      }
    };
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeState(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => follow(editor?.document)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections, kind }) => {
        // The debugger moves the caret too, but only to the call's line.
        if (
          kind !== undefined &&
          isSource(textEditor.document) &&
          selections[0]?.active.line !== this.call?.line
        ) {
          this.call = undefined;
        }
        follow(textEditor.document);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document)),
    );
  }

  async open(): Promise<void> {
    if (this.panel && !this.panel.isClosed) {
      this.panel.tab.reveal(undefined, true);
    } else {
      this.create(this.working.columnBeside);
    }
    await this.server.started();
    await this.update();
  }

  /** Takes over the tab from before a reload. It replaces a preview that was opened while it was hidden. */
  async restore(tab: vscode.WebviewPanel): Promise<void> {
    this.panel?.tab.dispose();
    this.create(tab);
    await this.server.started("view");
    await this.update();
  }

  follow(call: DebugCall | undefined): void {
    this.call = call;
    this.refresh();
  }

  /** Updates the preview after a pause in the typing. */
  refresh(): void {
    clearTimeout(this.timer);
    if (this.panel?.isVisible) {
      this.timer = setTimeout(() => void this.update(), PAUSE_MILLISECONDS);
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private create(place: Place): void {
    this.shown = undefined;
    this.panel = new Panel({
      page: "preview",
      title: vscode.l10n.t("Live preview"),
      extensionUri: this.extensionUri,
      place,
      onAction: (action) => this.perform(action),
    });
    this.panel.tab.onDidChangeViewState(() => this.refresh());
  }

  private async update(): Promise<void> {
    const update = ++this.latestUpdate;
    try {
      const found =
        (await this.previewAt(await caretAt(this.call))) ??
        (await this.previewAt(caretIn(this.working.current))) ??
        (await this.previewAt(this.shown));
      if (update !== this.latestUpdate) {
        return;
      }
      if (found) {
        this.shown = found.caret;
        this.panel?.show({ uri: found.caret.document.uri.toString(), preview: found.preview });
      } else {
        this.panel?.show({ notice: this.server.isRunning ? NO_SOURCE : NO_SERVER });
      }
    } catch (error) {
      this.panel?.show({
        notice: vscode.l10n.t("The server gave no preview: {reason}", { reason: messageOf(error) }),
      });
    }
  }

  private async previewAt(caret: Caret | undefined): Promise<{ caret: Caret; preview: Preview } | undefined> {
    if (!caret || caret.document.isClosed) {
      return undefined;
    }
    const uri = caret.document.uri.toString();
    const preview = await this.server.ask("intently/preview", { uri, position: asPosition(caret.position) });
    return preview ? { caret, preview } : undefined;
  }

  private async perform(action: Pages["preview"]["action"]): Promise<void> {
    switch (action.kind) {
      case "reveal":
        return this.working.reveal(action.location);
      case "copy":
        await copy(action.text);
        if (action.warning) {
          notify(vscode.window.showWarningMessage, action.warning);
        }
        return;
      case "run":
        await this.sentSamples;
        return this.server.execute(RUN_FILE, { uri: action.uri });
      case "setSample": {
        const { uri, name, text } = action;
        const sent = this.server.execute(SET_SAMPLE, { uri, name, text });
        this.sentSamples = Promise.allSettled([this.sentSamples, sent]);
        return sent;
      }
    }
  }
}

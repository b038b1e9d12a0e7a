import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { REPLY_SCHEME } from "../documents";
import { showError } from "../panels/panel";
import { resultColumn } from "../resultTabs";
import type { WorkingEditor } from "../workingEditor";

/** Keeps the replies in memory. A document needs a file system to be editable and to close without a question. */
class ReplyFiles implements vscode.FileSystemProvider {
  readonly contents = new Map<string, Uint8Array>();
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  stat(uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: this.readFile(uri).length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.contents.get(uri.query) ?? new Uint8Array();
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    this.contents.set(uri.query, content);
  }

  watch = () => vscode.Disposable.from();
  readDirectory = () => [];
  createDirectory = () => undefined;
  delete = () => undefined;
  rename(): never {
    throw vscode.FileSystemError.NoPermissions();
  }
}

/** An editor for the stopped call's reply. Each change is sent at once, so F5 can never miss what was typed. */
export class ReplyEditor implements vscode.Disposable {
  private open: { session: vscode.DebugSession; document: vscode.TextDocument } | undefined;
  private readonly files = new ReplyFiles();
  private readonly lensChanges = new vscode.EventEmitter<void>();
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(REPLY_SCHEME, this.files),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === this.open?.document && contentChanges.length) {
        const text = document.getText().replaceAll("\r\n", "\n") || null;
        this.open.session.customRequest("intently/setReply", { text }).then(undefined, showError);
      }
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
      if (uri.scheme === REPLY_SCHEME && isClosed) {
        this.files.contents.delete(uri.query);
      }
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: REPLY_SCHEME },
      {
        onDidChangeCodeLenses: this.lensChanges.event,
        provideCodeLenses: (document) => [
          new vscode.CodeLens(
            new vscode.Range(0, 0, 0, 0),
            document === this.open?.document
              ? {
                  title: `$(debug-continue) ${vscode.l10n.t("Continue with this reply")}`,
                  command: "workbench.action.debug.continue",
                }
              : { title: vscode.l10n.t("The run is no longer at this call"), command: "" },
          ),
        ],
      },
    ),
  );

  constructor(private readonly working: WorkingEditor) {}

  async show(session: vscode.DebugSession): Promise<void> {
    if (this.open?.session !== session || this.open.document.isClosed) {
      const { reply } = (await session.customRequest("intently/prompt")) as { reply: string };
      const uri = vscode.Uri.from({
        scheme: REPLY_SCHEME,
        path: `/${vscode.l10n.t("Reply")}`,
        query: randomUUID(),
      });
      this.files.writeFile(uri, Buffer.from(reply));
      this.open = { session, document: await vscode.workspace.openTextDocument(uri) };
      this.lensChanges.fire();
    }
    const { document } = this.open;
    const showing = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const viewColumn = showing?.viewColumn ?? resultColumn(this.working);
    await vscode.window.showTextDocument(document, { viewColumn, preview: false });
  }

  /** The call is over. The editor stays, because its text may not have been used. */
  release(session: string): vscode.TextDocument | undefined {
    const document = this.open?.session.id === session ? this.open.document : undefined;
    if (document) {
      this.open = undefined;
      this.lensChanges.fire();
    }
    return document;
  }

  /** The run goes on with the reply, which its trace will hold. */
  async close(session: string): Promise<void> {
    const document = this.release(session);
    if (document && !document.isClosed) {
      await document.save();
      const tabs = vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter(
          ({ input }) => input instanceof vscode.TabInputText && input.uri.query === document.uri.query,
        );
      await vscode.window.tabGroups.close(tabs);
    }
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

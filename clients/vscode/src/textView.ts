import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { copy } from "./copy";
import { freeTitle, resultColumn } from "./resultTabs";
import type { WorkingEditor } from "./workingEditor";

const SCHEME = "intently-result";
/** This language has no grammar. It exists only to hold the view's editor settings. */
const LANGUAGE = "intently-result";
const COPY = "intently.copyResult";

/** Shows text in read-only documents, where it is never read as markup. */
export class TextView implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) =>
        this.texts.get(uri.query) ?? vscode.l10n.t("Results are not kept when the window reloads."),
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      // A change of language fires this too.
      if (document.uri.scheme === SCHEME && document.isClosed) {
        this.texts.delete(document.uri.query);
      }
    }),
    vscode.commands.registerCommand(COPY, (uri?: vscode.Uri) => this.copy(uri)),
    // The title bar shows its button only while the result has the focus, but the focus stays in the user's file.
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        provideCodeLenses: ({ uri }) => [
          new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
            title: `$(copy) ${vscode.l10n.t("Copy")}`,
            command: COPY,
            arguments: [uri],
          }),
        ],
      },
    ),
  );

  constructor(private readonly working: WorkingEditor) {}

  async show(title: string, text: string): Promise<void> {
    const taken = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
    const uri = vscode.Uri.from({
      scheme: SCHEME,
      path: `/${freeTitle(title.replaceAll(/[/\\]/g, " "), taken)}`,
      query: randomUUID(),
    });
    this.texts.set(uri.query, text);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
    await vscode.window.showTextDocument(document, {
      viewColumn: resultColumn(this.working),
      preserveFocus: true,
      // The next result would replace a preview tab, and the user may not have read this one yet.
      preview: false,
    });
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async copy(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    const text = uri && this.texts.get(uri.query);
    if (text !== undefined) {
      await copy(text);
    }
  }
}

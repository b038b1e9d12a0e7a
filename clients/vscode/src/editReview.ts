import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import { notify } from "./notify";
import type { ReviewEditParams } from "./protocol";
import type { WorkingEditor } from "./workingEditor";

const SCHEME = "intently-review";

interface Review {
  before: string;
  after: string;
  decide: (isAccepted: boolean) => void;
}

function reviewIn(tab: vscode.Tab | undefined): string | undefined {
  const input = tab?.input;
  const isOurs = input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
  return isOurs ? input.modified.query : undefined;
}

function tabsOf(id: string): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => reviewIn(tab) === id);
}

/** Shows a replacement as a diff, to accept or discard. Closing the diff discards it. */
export class EditReview implements vscode.Disposable {
  private readonly open = new Map<string, Review>();
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query, authority }) =>
        this.open.get(query)?.[authority === "before" ? "before" : "after"] ?? "",
    }),
    vscode.commands.registerCommand("intently.acceptEdit", (uri: unknown) => this.decide(uri, true)),
    // The key has a separate command. Otherwise VS Code would add the key's name to the button.
    vscode.commands.registerCommand("intently.acceptEditInView", () => this.decide(undefined, true)),
    vscode.commands.registerCommand("intently.discardEdit", (uri: unknown) => this.decide(uri, false)),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      // A tab that moves to another group closes too.
      for (const id of closed.flatMap((tab) => reviewIn(tab) ?? [])) {
        if (!tabsOf(id).length) {
          this.open.get(id)?.decide(false);
        }
      }
    }),
  );

  constructor(private readonly working: WorkingEditor) {}

  async ask(
    { title, uri, before, after, isLate }: ReviewEditParams,
    token: vscode.CancellationToken,
  ): Promise<boolean> {
    const id = randomUUID();
    // The file's name gives the diff its colours.
    const name = posix.basename(vscode.Uri.parse(uri).path);
    const side = (authority: string) =>
      vscode.Uri.from({ scheme: SCHEME, authority, path: `/${name}`, query: id });
    const decision = new Promise<boolean>((decide) => {
      this.open.set(id, { before, after, decide });
      token.onCancellationRequested(() => decide(false));
    });
    try {
      await vscode.commands.executeCommand(
        "vscode.diff",
        side("before"),
        side("after"),
        vscode.l10n.t("{title}: change to {name}", { title, name }),
        { preview: false, ...(isLate && { preserveFocus: true, viewColumn: this.working.columnBeside }) },
      );
      if (isLate) {
        // VS Code shows the diff's own buttons only while the diff has the focus.
        notify(
          vscode.window.showInformationMessage,
          vscode.l10n.t("{title}: review the change to {name}.", { title, name }),
          {
            [vscode.l10n.t("Accept")]: () => this.open.get(id)?.decide(true),
            [vscode.l10n.t("Discard")]: () => this.open.get(id)?.decide(false),
          },
        );
      }
      return await decision;
    } finally {
      this.open.delete(id);
      await vscode.window.tabGroups.close(tabsOf(id), isLate);
    }
  }

  discardAll(): void {
    this.open.forEach(({ decide }) => decide(false));
  }

  dispose(): void {
    this.registrations.dispose();
  }

  /** Ends a review. A button passes its own editor's URI, and a key passes nothing. */
  private decide(uri: unknown, isAccepted: boolean): void {
    const id =
      uri instanceof vscode.Uri ? uri.query : reviewIn(vscode.window.tabGroups.activeTabGroup.activeTab);
    this.open.get(id ?? "")?.decide(isAccepted);
  }
}

import * as vscode from "vscode";
import { asPosition, isShared } from "./documents";
import { pick } from "./picker";
import { CLONE, RUN, type Selections } from "./protocol";
import type { RecentPipelines } from "./recentPipelines";
import type { Server } from "./server";
import { mayRun } from "./trust";

export const RUN_ON_SELECTION = "intently.runOnSelection";

export type Starter = (name: string, selections: Selections) => Thenable<unknown>;

function run(name: string, { uri, ranges }: Selections): Thenable<unknown> {
  // An older server knows only `range`.
  return vscode.commands.executeCommand(RUN, { name, uri, range: ranges[0], ranges });
}

/** Returns the chosen name, or undefined if the user chose nothing or something that cannot run yet. */
async function chooseName(
  server: Server,
  recents: RecentPipelines,
  uri: string,
): Promise<string | undefined> {
  const choice = await pick(
    server.started().then(() => server.ask("intently/pipelines", { uri })),
    recents.names,
  );
  if (!choice) {
    return undefined;
  }
  if ("group" in choice) {
    await vscode.commands.executeCommand(CLONE, choice.group.name);
  } else if (choice.pipeline.error) {
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(choice.pipeline.uri));
  } else {
    return choice.pipeline.name;
  }
  return undefined;
}

export async function runOnSelection(
  server: Server,
  recents: RecentPipelines,
  editor: vscode.TextEditor | undefined,
  givenName: string | undefined,
  start: Starter = run,
): Promise<void> {
  if (!editor || !isShared(editor.document)) {
    void vscode.window.showInformationMessage(
      vscode.l10n.t("Pipelines run on a file or an untitled document. Click into one first."),
    );
    return;
  }
  if (!mayRun()) {
    return;
  }
  const { document, selections } = editor;
  const { version } = document;
  const uri = document.uri.toString();
  const name = givenName ?? (await chooseName(server, recents, uri));
  if (name === undefined || !(await server.started())) {
    return;
  }
  if (document.version !== version) {
    void vscode.window.showWarningMessage(
      vscode.l10n.t("The document changed before the pipeline could start. Run it again."),
    );
    return;
  }
  // The client sends this after all earlier document changes, on the same connection.
  const ranges = selections.map(({ anchor, active }) => ({
    start: asPosition(anchor),
    end: asPosition(active),
  }));
  await start(name, { uri, version, ranges });
}

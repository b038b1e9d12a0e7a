import * as vscode from "vscode";
import { withoutIcons } from "./plainText";
import { NEW_PIPELINE } from "./protocol";
import type { Server } from "./server";

export async function createPipeline(server: Server): Promise<void> {
  const shared = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    label: withoutIcons(vscode.l10n.t("In {folder}", { folder: name })),
    description: vscode.l10n.t("to commit with the project"),
    folder: uri.toString(),
  }));
  const own = {
    label: vscode.l10n.t("Among my own"),
    description: vscode.l10n.t("for every project"),
    folder: undefined,
  };
  const place = shared.length
    ? await vscode.window.showQuickPick([...shared, own], {
        placeHolder: vscode.l10n.t("Where to keep the new pipeline"),
      })
    : own;
  if (place) {
    await server.execute(NEW_PIPELINE, { folder: place.folder });
  }
}

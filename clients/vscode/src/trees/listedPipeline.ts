// What a click on a pipeline in the side bar does, and what its Run button does.
import * as vscode from "vscode";
import { isShared, seemsOurs } from "../documents";
import { type Pipeline, RUN_FILE } from "../protocol";
import type { RecentPipelines } from "../recentPipelines";
import { runOnSelection } from "../runOnSelection";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";

/** Whether the editor shows text to run a pipeline on, and not just a workflow that the user is reading. */
function holdsInput({ document, selection }: vscode.TextEditor): boolean {
  return !selection.isEmpty || !seemsOurs(document);
}

/** Opens the pipeline's file. The user's text stays in view, so that Run can still use its selection. */
export async function openListed(working: WorkingEditor, pipeline: Pipeline): Promise<void> {
  const file = vscode.Uri.parse(pipeline.uri);
  const editor = working.current;
  const showing = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.fsPath === file.fsPath,
  );
  const isBeside = editor !== undefined && holdsInput(editor);
  await vscode.window.showTextDocument(file, {
    viewColumn: showing?.viewColumn ?? (isBeside ? working.columnBeside : editor?.viewColumn),
    preserveFocus: true,
  });
}

/** Runs the pipeline on the user's text. If none is in view, it runs on its sample. */
export async function runListed(
  server: Server,
  recents: RecentPipelines,
  working: WorkingEditor,
  pipeline: Pipeline,
): Promise<void> {
  const file = vscode.Uri.parse(pipeline.uri);
  const isOther = ({ document }: vscode.TextEditor) =>
    isShared(document) && document.uri.fsPath !== file.fsPath;
  const { current } = working;
  const selecting = vscode.window.visibleTextEditors.find((one) => isOther(one) && !one.selection.isEmpty);
  const editor = current && isOther(current) && holdsInput(current) ? current : (selecting ?? current);
  if (editor && isOther(editor)) {
    await runOnSelection(server, recents, editor, pipeline.name);
  } else {
    const { document } = editor ?? (await vscode.window.showTextDocument(file));
    await server.execute(RUN_FILE, { uri: document.uri.toString() });
  }
}

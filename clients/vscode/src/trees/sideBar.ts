import * as vscode from "vscode";
import { isSource } from "../documents";
import type { Topic } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";
import { PipelineTree } from "./pipelineTree";
import { RunTree } from "./runTree";

export function registerSideBar(
  server: Server,
  working: WorkingEditor,
  onDidChange: vscode.Event<Topic>,
): vscode.Disposable {
  const trees = { pipelines: new PipelineTree(server, working), runs: new RunTree(server) };
  const both = Object.values(trees);
  const refresh = () => both.forEach((tree) => tree.refresh());

  return vscode.Disposable.from(
    ...both,
    ...both.map((tree) =>
      tree.view.onDidChangeVisibility(({ visible }) => {
        if (visible && !server.wasWanted) {
          void server.started("view");
        } else if (visible) {
          tree.refresh();
        }
      }),
    ),
    server.onDidChangeState((state) => {
      // This context key selects the text of an empty view.
      void vscode.commands.executeCommand("setContext", "intently.server", state);
      refresh();
    }),
    onDidChange((topic) => {
      if (topic !== "samples") {
        trees[topic].refresh();
      }
    }),
    // The server does not report runs on the command line, or changes to files outside the workspace.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
    vscode.workspace.onDidSaveTextDocument((document) => isSource(document) && trees.pipelines.refresh()),
    vscode.commands.registerCommand("intently.refresh", refresh),
  );
}

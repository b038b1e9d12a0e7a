// Where a result's tab opens, and what it is called.
import * as vscode from "vscode";
import type { WorkingEditor } from "./workingEditor";

const { Two, Three, Four, Five, Six, Seven, Eight, Nine } = vscode.ViewColumn;
const COLUMNS = [Two, Three, Four, Five, Six, Seven, Eight, Nine];

function showsPreview({ activeTab }: vscode.TabGroup): boolean {
  const input = activeTab?.input;
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith("intently.preview");
}

/** Returns the column of our views, or another one if a result would cover the live preview there. */
export function resultColumn(working: WorkingEditor): vscode.ViewColumn {
  const { all } = vscode.window.tabGroups;
  const usual = working.columnBeside;
  if (all.find(showsPreview)?.viewColumn !== usual) {
    return usual;
  }
  return COLUMNS.find((column) => column > usual && column !== working.current?.viewColumn) ?? usual;
}

/** Adds a number to the title if it is taken. */
export function freeTitle(title: string, taken: string[]): string {
  let free = title;
  for (let number = 2; taken.includes(free); number++) {
    free = `${title} (${number})`;
  }
  return free;
}

import * as vscode from "vscode";
import { notify } from "./notify";
import { RUN_ON_SELECTION } from "./runOnSelection";

const OPENING_MILLISECONDS = 3000;
/** A comment, a string or any other character of JSON with comments. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|\S/g;

function isKeyBindings(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  return editor?.document.uri.path.endsWith("/keybindings.json") ?? false;
}

/** Opens the user's key bindings. The extension may hear of the editor only after the command has returned. */
async function openKeyBindings(): Promise<vscode.TextEditor | undefined> {
  await vscode.commands.executeCommand("workbench.action.openGlobalKeybindingsFile");
  if (!isKeyBindings(vscode.window.activeTextEditor)) {
    await new Promise<void>((resolve) => {
      const timer = setTimeout(stop, OPENING_MILLISECONDS);
      const subscription = vscode.window.onDidChangeActiveTextEditor((one) => isKeyBindings(one) && stop());
      function stop(): void {
        clearTimeout(timer);
        subscription.dispose();
        resolve();
      }
    });
  }
  const editor = vscode.window.activeTextEditor;
  return isKeyBindings(editor) ? editor : undefined;
}

/** Adds the entry at the end of the list, where it wins over others. Returns false if the file holds no list. */
async function append(editor: vscode.TextEditor, entry: string): Promise<boolean> {
  const { document } = editor;
  const text = document.getText();
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !/^\/[/*]/.test(token));
  const [last, closer] = tokens.slice(-2);
  if (!last || closer?.[0] !== "]") {
    return false;
  }
  const start = last.index + last[0].length;
  const comma = last[0] === "}" ? "," : "";
  const comments = text.slice(start, closer.index).trimEnd();
  const range = new vscode.Range(document.positionAt(start), document.positionAt(closer.index));
  const indentation = editor.options.insertSpaces ? " ".repeat(Number(editor.options.tabSize)) : "\t";
  if (!(await editor.edit((edit) => edit.replace(range, `${comma}${comments}\n${indentation}${entry}\n`)))) {
    return false;
  }
  const caret = document.positionAt(document.getText().lastIndexOf(entry) + entry.indexOf('""') + 1);
  editor.selection = new vscode.Selection(caret, caret);
  editor.revealRange(editor.selection);
  return true;
}

/** Writes a key binding for the user to finish and save, because an extension cannot add one at run time. */
export async function bindKey(name: string): Promise<void> {
  const entry = `{ "key": "", "command": "${RUN_ON_SELECTION}", "args": ${JSON.stringify(name)}, "when": "editorTextFocus" }`;
  const editor = await openKeyBindings();
  if (editor && (await append(editor, entry))) {
    notify(
      vscode.window.showInformationMessage,
      vscode.l10n.t("Type the key for {name}, such as ctrl+alt+g, and save the file.", { name }),
    );
  } else {
    await vscode.env.clipboard.writeText(entry);
    notify(
      vscode.window.showInformationMessage,
      vscode.l10n.t(
        "A key binding for {name} is on the clipboard. Paste it into your key bindings, and fill in its key.",
        { name },
      ),
    );
  }
}

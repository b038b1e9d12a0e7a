// Finds programs. Only absolute paths are used, because a relative one could lead into the workspace.
import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { Problem } from "./problem";

const IS_WINDOWS = process.platform === "win32";

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    // On Windows, a program from the Microsoft Store is a kind of link that `stat` cannot follow.
    return IS_WINDOWS ? !lstatSync(path).isDirectory() : statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Windows allows quotes in PATH, and its "Copy as path" adds them. */
function unquoted(path: string): string {
  return IS_WINDOWS ? path.replaceAll('"', "") : path;
}

function withSuffix(program: string): string {
  return IS_WINDOWS && !/\.exe$/i.test(program) ? `${program}.exe` : program;
}

/**
 * Returns the executable that a setting names, or undefined if it is empty. The setting must have the scope
 * `machine`, so that a workspace cannot set it.
 */
export function executableInSetting(setting: string): string | undefined {
  const value = unquoted(vscode.workspace.getConfiguration().get(setting, "").trim());
  if (!value) {
    return undefined;
  }
  const path = withSuffix(/^~[/\\]/.test(value) ? join(homedir(), value.slice(2)) : value);
  if (isAbsolute(path) && isExecutable(path)) {
    return path;
  }
  const message = isAbsolute(path)
    ? vscode.l10n.t(
        'The setting {setting} is "{value}", which is not an executable file. Correct it, or clear it.',
        { setting, value },
      )
    : vscode.l10n.t(
        'The setting {setting} is "{value}", which is not an absolute path. Correct it, or clear it.',
        { setting, value },
      );
  throw new Problem(message, setting);
}

/** Every match on PATH and in ~/.local/bin, the best first. */
export function executablesNamed(name: string): string[] {
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter).map(unquoted),
    join(homedir(), ".local", "bin"),
    // The PATH of an app that was started from the Dock may lack these folders.
    ...(process.platform === "darwin" ? ["/opt/homebrew/bin", "/usr/local/bin"] : []),
    // Python's installer puts `py` here, and a window that was already open still has the old PATH.
    ...(IS_WINDOWS ? [join(process.env.LOCALAPPDATA ?? "", "Programs", "Python", "Launcher")] : []),
  ];
  return [...new Set(folders)]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, withSuffix(name)))
    .filter(isExecutable);
}

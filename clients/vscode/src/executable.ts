// Finds programs. Only absolute paths are used, because a relative one could lead into the workspace.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { Problem } from "./problem";

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Returns the executable that a setting names, or undefined if it is empty. The setting must have the scope
 * `machine`, so that a workspace cannot set it.
 */
export function executableInSetting(setting: string): string | undefined {
  const value = vscode.workspace.getConfiguration().get(setting, "").trim();
  if (!value) {
    return undefined;
  }
  const path = /^~[/\\]/.test(value) ? join(homedir(), value.slice(2)) : value;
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
    ...(process.env.PATH ?? "").split(delimiter),
    join(homedir(), ".local", "bin"),
    // The PATH of an app that was started from the Dock may lack these folders.
    ...(process.platform === "darwin" ? ["/opt/homebrew/bin", "/usr/local/bin"] : []),
  ];
  return [...new Set(folders)]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name))
    .filter(isExecutable);
}

import { execFile, spawn } from "node:child_process";
import { delimiter, dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { atEnd } from "./cleanup";
import { ended, firstOutputMatching, onPath } from "./programs";
import type { Sandbox } from "./sandbox";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "window.autoDetectColorScheme": true,
  "workbench.editor.useModal": "off",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface CodeServerOptions {
  searchPath?: string;
  isTrusted?: boolean;
  settings?: Record<string, unknown>;
  variables?: NodeJS.ProcessEnv;
  /** Packaged extensions to install beside ours. */
  extensions?: string[];
  /** The display language, such as zh-cn. */
  language?: string;
}

/**
 * VS Code takes a display language only if it has a language pack, and no marketplace is in reach. This pack is
 * empty, so VS Code's own texts stay in English, where `Workbench` looks for them.
 */
function addLanguagePack(sandbox: Sandbox, language: string): void {
  sandbox.write("language-pack.json", { contents: {} });
  const translations = { vscode: sandbox.path("language-pack.json") };
  const extensions = [{ extensionIdentifier: { id: "test.language-pack" }, version: "1.0.0" }];
  sandbox.write("editor/languagepacks.json", { [language]: { hash: "empty", extensions, translations } });
}

/** Installs the packaged extension into a fresh code-server, and gives the URL of the sandbox's workspace. */
export async function startCodeServer(
  sandbox: Sandbox,
  {
    searchPath = process.env.PATH ?? "",
    isTrusted = true,
    variables,
    settings,
    extensions = [],
    language,
  }: CodeServerOptions = {},
): Promise<string> {
  const program = onPath("code-server");
  // The conda-forge build runs the first `node` on PATH, and needs the one beside it.
  const path = dirname(program) + delimiter + searchPath;
  // With VSCODE_CLI, VS Code does not ask a login shell for another PATH.
  const env = { ...sandbox.environment(path), ...variables, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
  const folders = ["--user-data-dir", sandbox.path("editor"), "--extensions-dir", sandbox.path("extensions")];
  sandbox.write("editor/User/settings.json", { ...SETTINGS, ...settings });
  sandbox.write("editor/Machine/settings.json", {});
  const installs = [resolve("intently.vsix"), ...extensions].flatMap((file) => ["--install-extension", file]);
  await promisify(execFile)(program, [...folders, ...installs], { env });
  if (language) {
    addLanguagePack(sandbox, language);
  }

  const flags = [
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--ignore-last-opened"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ...(isTrusted ? ["--disable-workspace-trust"] : []),
    ...(language ? ["--locale", language] : []),
  ];
  const child = spawn(program, [...folders, ...flags], {
    env,
    cwd: sandbox.path("workspace"),
    detached: true,
  });
  atEnd(async () => {
    if (child.pid) {
      // We end the whole group, because extension hosts and language servers outlive a closed browser.
      process.kill(-child.pid, "SIGKILL");
      await ended(child);
    }
  });
  const url = await firstOutputMatching(child, /http:\/\/127\.0\.0\.1:\d+\//);
  return `${url}?folder=${encodeURIComponent(sandbox.path("workspace"))}`;
}

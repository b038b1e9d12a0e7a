// Decides which server to start, and installs one if the user has agreed to that.
import * as vscode from "vscode";
import { executableInSetting, executablesNamed } from "./executable";
import { Environments, pythonIn } from "./install/environments";
import { install } from "./install/install";
import { offerInstall } from "./install/offer";
import { notify, openSetting } from "./notify";
import { messageOf, SERVER_PATH_SETTING } from "./problem";

/** Why the server is wanted: a file or the side bar came into view, the user gave a command, or asked to install it. */
export type Occasion = "view" | "command" | "install";

export interface Launch {
  command: string;
  args: string[];
}

interface Starter {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  /** Returns the controller that cancels the install. */
  beginInstall: () => AbortController;
  /** Tries again, once the user has accepted the offer. */
  start: (occasion: Occasion) => unknown;
}

/** Finds the server. The setting comes first, then a server that we have installed, then one on PATH. */
export async function locateServer(occasion: Occasion, starter: Starter): Promise<Launch | undefined> {
  const chosen = executableInSetting(SERVER_PATH_SETTING);
  if (chosen) {
    if (occasion === "install") {
      const message = vscode.l10n.t("Nothing was installed, as the setting {setting} chooses the server.", {
        setting: SERVER_PATH_SETTING,
      });
      notify(vscode.window.showWarningMessage, message, {
        [vscode.l10n.t("Open setting")]: () => openSetting(SERVER_PATH_SETTING),
      });
    }
    return { command: chosen, args: ["serve"] };
  }
  const { context, start } = starter;
  const environments = new Environments(
    vscode.Uri.joinPath(context.globalStorageUri, "servers").fsPath,
    context.asAbsolutePath("dist/server"),
  );
  if (occasion === "install" || environments.wasInstalled) {
    return launchOfOwn(environments, occasion === "install", starter);
  }
  const [command] = executablesNamed("intently");
  if (command) {
    return { command, args: ["serve"] };
  }
  // Another window may have installed it by the time that the user agrees.
  const accept = () => start(environments.current() ? "command" : "install");
  offerInstall(context.globalState, occasion === "command", accept);
  return undefined;
}

async function launchOfOwn(
  environments: Environments,
  isAfresh: boolean,
  { log, beginInstall }: Starter,
): Promise<Launch | undefined> {
  const installed = isAfresh ? undefined : environments.current();
  const environment = installed ?? (await install(environments, log, beginInstall()));
  if (!environment) {
    return undefined;
  }
  environments.markAsUsed(environment);
  environments.removeUnused().catch((error: unknown) => log.warn(messageOf(error)));
  return { command: pythonIn(environment), args: ["-I", "-m", "intently", "serve"] };
}

import * as vscode from "vscode";
import { notify, openSetting } from "../notify";
import { SERVER_PATH_SETTING } from "../problem";

const DECLINED = "declinedInstall";

/** An opened YAML file may have nothing to do with us, so the offer that it brings up can be silenced. */
export function offerInstall(memory: vscode.Memento, wasAsked: boolean, install: () => unknown): void {
  if (wasAsked || !memory.get(DECLINED)) {
    notify(
      vscode.window.showInformationMessage,
      "intently needs its server. Install it in an environment of its own? " +
        "That takes Python 3.11 or later, packages from PyPI, and about 400 MB.",
      {
        Install: install,
        "Use my own": () => openSetting(SERVER_PATH_SETTING),
        ...(!wasAsked && { "Don't ask again": () => memory.update(DECLINED, true) }),
      },
    );
  }
}

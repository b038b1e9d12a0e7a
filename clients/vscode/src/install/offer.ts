import * as vscode from "vscode";
import { notify, openSetting } from "../notify";
import { SERVER_PATH_SETTING } from "../problem";

const DECLINED = "declinedInstall";

/** Offers to install the server. The user can turn the offer off, because any YAML file can trigger it. */
export function offerInstall(memory: vscode.Memento, wasAsked: boolean, install: () => unknown): void {
  if (wasAsked || !memory.get(DECLINED)) {
    notify(
      vscode.window.showInformationMessage,
      vscode.l10n.t(
        "intently needs its server. Install it in an environment of its own? That takes Python 3.11 or later, packages from PyPI, and about 165 MB.",
      ),
      {
        [vscode.l10n.t("Install")]: install,
        [vscode.l10n.t("Use my own")]: () => openSetting(SERVER_PATH_SETTING),
        ...(!wasAsked && { [vscode.l10n.t("Don't ask again")]: () => memory.update(DECLINED, true) }),
      },
    );
  }
}

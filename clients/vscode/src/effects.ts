import { l10n } from "vscode";
import type { Pipeline } from "./protocol";

const OUTPUTS = {
  replace: {
    icon: "replace",
    effect: l10n.t("replaces the selection"),
    sentence: l10n.t("It replaces the selection."),
  },
  clipboard: {
    icon: "clippy",
    effect: l10n.t("copies to the clipboard"),
    sentence: l10n.t("It copies to the clipboard."),
  },
  dialog: {
    icon: "open-preview",
    effect: l10n.t("shows the result"),
    sentence: l10n.t("It shows the result."),
  },
};
const PROGRAM = {
  icon: "file-code",
  effect: l10n.t("runs the program"),
  sentence: l10n.t("It runs the program."),
};
const BROKEN = {
  icon: "error",
  effect: l10n.t("has errors, choose it to open its file"),
  sentence: l10n.t("It has errors, choose it to open its file."),
};

/** What choosing a pipeline does, as an icon, a few words and a sentence. */
export function effectOf({ output, error }: Pipeline): { icon: string; effect: string; sentence: string } {
  const withoutOutput = error ? BROKEN : PROGRAM;
  return output ? OUTPUTS[output] : withoutOutput;
}

import { l10n } from "vscode";
import { executableInSetting, executablesNamed } from "../executable";
import { messageOf, Problem, PYTHON_SETTING } from "../problem";
import { type ProgramOptions, runToEnd } from "./program";

// The newest release is tried late, because compiled packages take months to support it.
const NAMES = ["python3.13", "python3.12", "python3.11", "python3", "python", "python3.14", "py"];
const MOST_FAULTS_SHOWN = 3;
const CHECK = `
import sys
if sys.version_info < (3, 11):
    sys.exit("%d.%d" % sys.version_info[:2])
try:
    import ensurepip, venv
except ImportError:
    sys.exit("venv")
`;

/** Words what the check has printed. Any other output is the program's own complaint. */
function faultIn(output: string): string {
  if (output === "venv") {
    return l10n.t("it lacks venv, which Debian and Ubuntu have in python3-venv");
  }
  return /^\d+\.\d+$/.test(output) ? l10n.t("it is Python {version}", { version: output }) : output;
}

function whatWasTried(faults: string[]): string {
  if (!faults.length) {
    return l10n.t("None of {names} is on PATH.", { names: NAMES.join(", ") });
  }
  const shown = { faults: faults.slice(0, MOST_FAULTS_SHOWN).join("; ") };
  return faults.length > MOST_FAULTS_SHOWN
    ? l10n.t("Tried {faults}; the log has the rest.", shown)
    : l10n.t("Tried {faults}.", shown);
}

export async function findPython(options: ProgramOptions): Promise<string> {
  const chosen = executableInSetting(PYTHON_SETTING);
  const faults: string[] = [];
  for (const python of chosen ? [chosen] : NAMES.flatMap(executablesNamed)) {
    try {
      options.onLine(`Trying ${python}`);
      await runToEnd(python, ["-I", "-c", CHECK], options);
      return python;
    } catch (error) {
      options.signal.throwIfAborted();
      const fault = `${python}: ${faultIn(messageOf(error))}`;
      options.onLine(fault);
      faults.push(fault);
    }
  }
  throw new Problem(
    l10n.t("The intently server needs Python 3.11 or later. {tried} Install one, or name it in {setting}.", {
      tried: whatWasTried(faults),
      setting: PYTHON_SETTING,
    }),
    PYTHON_SETTING,
  );
}

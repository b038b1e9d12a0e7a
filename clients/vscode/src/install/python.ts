import { executableInSetting, executablesNamed } from "../executable";
import { messageOf, Problem, PYTHON_SETTING } from "../problem";
import { type ProgramOptions, runToEnd } from "./program";

// The newest release is tried late, because compiled packages take months to support it.
const NAMES = ["python3.13", "python3.12", "python3.11", "python3", "python", "python3.14", "py"];
const MOST_FAULTS_SHOWN = 3;
const CHECK = `
import sys
if sys.version_info < (3, 11):
    sys.exit("it is Python %d.%d" % sys.version_info[:2])
try:
    import ensurepip, venv
except ImportError:
    sys.exit("it lacks venv, which Debian and Ubuntu have in python3-venv")
`;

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
      faults.push(`${python}: ${messageOf(error)}`);
    }
  }
  const more = faults.length > MOST_FAULTS_SHOWN ? "; the log has the rest" : "";
  const tried = faults.length
    ? `Tried ${faults.slice(0, MOST_FAULTS_SHOWN).join("; ")}${more}.`
    : `None of ${NAMES.join(", ")} is on PATH.`;
  throw new Problem(
    `The intently server needs Python 3.11 or later. ${tried} Install one, or name it in ${PYTHON_SETTING}.`,
    PYTHON_SETTING,
  );
}

import * as vscode from "vscode";
import { withoutLinks } from "../plainText";
import { messageOf, Problem, PYTHON_SETTING } from "../problem";
import { type Environments, pythonIn } from "./environments";
import { type ProgramOptions, runToEnd } from "./program";
import { findPython } from "./python";

/**
 * Does what `python -m` does, but prints UTF-8. Windows would print its code page, such as GBK. `-X utf8` would also
 * change how pip reads the user's pip.ini.
 */
const RUN_MODULE = `
import runpy, sys
for stream in sys.stdout, sys.stderr:
    stream.reconfigure(encoding="utf-8", errors="replace")
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
`;
const MODULE = ["-I", "-c", RUN_MODULE];
const PIP = [...MODULE, "pip", "install", "--no-input", "--disable-pip-version-check", "--progress-bar=off"];

function progressIn(pipLine: string): string | undefined {
  const name = /^Collecting ([\w.-]+)/.exec(pipLine)?.[1];
  if (name) {
    return vscode.l10n.t("Server, fetching {name}", { name });
  }
  return pipLine.startsWith("Installing collected") ? vscode.l10n.t("Server, unpacking") : undefined;
}

/** Installs the server. The server adds the built-in model's engine itself, with the environment's pip. */
async function fill(
  environment: string,
  wheel: string,
  options: ProgramOptions,
  beginStage: (name: string) => void,
): Promise<void> {
  beginStage("Python");
  await runToEnd(await findPython(options), [...MODULE, "venv", environment], options);
  beginStage(vscode.l10n.t("Server"));
  await runToEnd(pythonIn(environment), [...PIP, "--prefer-binary", wheel], options);
}

function fillWithProgress(
  environment: string,
  environments: Environments,
  log: vscode.LogOutputChannel,
  canceller: AbortController,
): Thenable<void> {
  const title = environments.wasInstalled
    ? vscode.l10n.t("Updating intently")
    : vscode.l10n.t("Installing intently");
  const shown = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(shown, (bar, cancellation) => {
    cancellation.onCancellationRequested(() => canceller.abort());
    function onLine(line: string): void {
      log.info(line);
      const progress = progressIn(line);
      if (progress) {
        bar.report({ message: withoutLinks(progress) });
      }
    }
    const options = { cwd: environments.root, signal: canceller.signal, onLine };
    return fill(environment, environments.wheel, options, (message) => bar.report({ message }));
  });
}

/** Installs the bundled wheel in a new environment. Returns undefined if the user cancels. */
export async function install(
  environments: Environments,
  log: vscode.LogOutputChannel,
  canceller: AbortController,
): Promise<string | undefined> {
  const earlier = environments.current();
  const environment = await environments.begin();
  try {
    await fillWithProgress(environment, environments, log, canceller);
  } catch (error) {
    await environments.remove(environment);
    if (canceller.signal.aborted) {
      return undefined;
    }
    const message = vscode.l10n.t(
      "Installing the intently server failed: {reason}. Check that pip can reach its index, or try another Python.",
      { reason: messageOf(error) },
    );
    throw error instanceof Problem ? error : new Problem(message, PYTHON_SETTING);
  }
  const ofAnotherWindow = environments.current();
  if (ofAnotherWindow && ofAnotherWindow !== earlier) {
    await environments.remove(environment);
    return ofAnotherWindow;
  }
  environments.markAsUsed(environment);
  return environment;
}

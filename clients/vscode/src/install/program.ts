import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { l10n } from "vscode";

export interface ProgramOptions {
  /** This must not be the workspace, whose files could tell a version manager which Python to run. */
  cwd: string;
  signal: AbortSignal;
  onLine: (line: string) => void;
}

/** Runs a program to its end. If it fails, the error is the line of its output that says why. */
export async function runToEnd(
  program: string,
  args: string[],
  { cwd, signal, onLine }: ProgramOptions,
): Promise<void> {
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (line.trim()) {
        lines.push(line.trim());
        onLine(line);
      }
    });
  }
  // The signal is not passed to `spawn`, which would fail at once while the program may still be writing files.
  const kill = () => child.kill();
  signal.addEventListener("abort", kill);
  try {
    const [code] = (await once(child, "close")) as [number | null];
    signal.throwIfAborted();
    if (code !== 0) {
      const reason = lines.find((line) => /^error\b/i.test(line)) ?? lines.at(-1);
      throw new Error(
        reason?.replace(/^error:\s*/i, "").replace(/\.$/, "") ?? l10n.t("it ended with no output"),
      );
    }
  } finally {
    signal.removeEventListener("abort", kill);
  }
}

// The environments that the extension installs its server in.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { basePython } from "./bareMachine";
import { PATIENCE_MILLISECONDS } from "./eventually";
import type { Sandbox } from "./sandbox";

export const INSTALL = { timeout: PATIENCE_MILLISECONDS * 4 };
export const SERVERS = "editor/User/globalStorage/intently.intently/servers";

/** To pip, a version that does not exist is like a package without wheels for this machine. */
export function withhold(sandbox: Sandbox, name: string | undefined): void {
  sandbox.write("constraints.txt", name ? `${name}==9999\n` : "");
}

export function environments(sandbox: Sandbox): string[] {
  return readdirSync(sandbox.path(SERVERS)).map((name) => join(sandbox.path(SERVERS), name));
}

export function askEnvironment(environment: string, code: string, env?: NodeJS.ProcessEnv): string {
  return execFileSync(join(environment, "bin/python"), ["-I", "-c", code], { env, encoding: "utf8" }).trim();
}

export function hasEngine(environment: string): boolean {
  const check = "import importlib.util as u; print(u.find_spec('xllamacpp') is not None)";
  return askEnvironment(environment, check) === "True";
}

export function changeBundledWheel(sandbox: Sandbox): void {
  const [wheel = ""] = readdirSync(sandbox.path("extensions"), { recursive: true, encoding: "utf8" }).filter(
    (path) => path.endsWith(".whl"),
  );
  const change =
    "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'a') as wheel: wheel.comment = b'newer'";
  execFileSync(basePython(), ["-c", change, sandbox.path(`extensions/${wheel}`)]);
}

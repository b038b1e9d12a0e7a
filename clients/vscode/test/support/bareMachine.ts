import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onPath } from "./programs";
import type { Sandbox } from "./sandbox";

/** A folder to be the whole PATH: the system's programs, but no Python and no intently. */
export function programsWithoutPython(sandbox: Sandbox): string {
  const folder = sandbox.path("bin");
  mkdirSync(folder);
  for (const source of ["/usr/bin", "/bin"]) {
    for (const name of readdirSync(source).filter((name) => !/^(py|intently)/.test(name))) {
      if (existsSync(join(source, name)) && !existsSync(join(folder, name))) {
        symlinkSync(join(source, name), join(folder, name));
      }
    }
  }
  return folder;
}

function askPython(...args: string[]): string {
  return execFileSync(onPath("python"), args, { encoding: "utf8" }).trim();
}

/** The Python that the project's environment was made from. */
export function basePython(): string {
  return askPython("-c", "import sys; print(sys._base_executable)");
}

/** The variables that let pip reach its index here. The sandbox's home has no pip.conf. */
export function pipSettings(): NodeJS.ProcessEnv {
  const configured = askPython("-m", "pip", "config", "list").matchAll(
    /^(?:global|install)\.([\w-]+)='(.*)'$/gm,
  );
  const network = /^(PIP_.*|(HTTPS?|NO)_PROXY|SSL_CERT_.*|REQUESTS_CA_BUNDLE)$/i;
  return Object.fromEntries([
    ...Array.from(configured, ([, name = "", value = ""]) => [
      `PIP_${name.toUpperCase().replaceAll("-", "_")}`,
      value.replaceAll("\\n", " "),
    ]),
    ...Object.entries(process.env).filter(([name]) => network.test(name)),
  ]) as NodeJS.ProcessEnv;
}

// Builds the server's wheel, which the .vsix carries.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";

const SOURCES = ["pyproject.toml", "README.md", "LICENSE", "server", "grammars"];
// With fixed dates, the same server gives the same wheel, so an extension-only update installs nothing.
const SOURCE_DATE_EPOCH = "1700000000";

export function buildWheel(folder) {
  // In the checkout, setuptools would pack whatever an earlier build has left in build/.
  const copy = mkdtempSync(join(tmpdir(), "intently-wheel-"));
  try {
    for (const name of SOURCES) {
      const filter = (path) => basename(path) !== "__pycache__";
      cpSync(`../../${name}`, join(copy, name), { recursive: true, filter });
    }
    const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
    execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, copy], {
      env: { ...process.env, SOURCE_DATE_EPOCH },
      stdio: "inherit",
    });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

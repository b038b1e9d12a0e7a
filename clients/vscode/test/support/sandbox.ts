import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BROKEN_FIXTURES } from "./brokenFixtures";
import { atEnd } from "./cleanup";

/** A user's machine in a temporary folder, which starts as a copy of test/fixtures. */
export class Sandbox {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), "intently-")));

  constructor() {
    atEnd(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 5 }));
    cpSync("test/fixtures", this.root, { recursive: true });
    for (const [path, text] of Object.entries(BROKEN_FIXTURES)) {
      this.write(path, text);
    }
  }

  path(relative: string): string {
    return join(this.root, relative);
  }

  /** The recorded tests, wherever the server has put them. */
  cases(): string[] {
    return ["workspace", "home/.vibe-action"].flatMap((folder) =>
      readdirSync(this.path(folder), { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".case.yaml"))
        .map((name) => join(this.path(folder), name)),
    );
  }

  /** Writes a file. Content that is not a string is written as JSON, which is also valid YAML. */
  write(relative: string, content: unknown, mode?: number): void {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    writeFileSync(this.path(relative), typeof content === "string" ? content : JSON.stringify(content), {
      mode,
    });
  }

  remove(relative: string): void {
    rmSync(this.path(relative), { recursive: true });
  }

  /** Writes a config. It always has a node, or a run would look for Ollama on its default port. */
  configure(node: Record<string, unknown>, groups: unknown[] = []): void {
    this.write("home/.vibe-action/config.yaml", { version: "0.0.3", cluster: [node], groups });
  }

  /** Builds an environment that inherits nothing, so the developer's settings, keys and proxies stay out. */
  environment(searchPath: string): NodeJS.ProcessEnv {
    mkdirSync(this.path("tmp"), { recursive: true });
    return {
      PATH: searchPath,
      HOME: this.path("home"),
      TMPDIR: this.path("tmp"),
      LANG: "C.UTF-8",
      XDG_CACHE_HOME: this.path("home/.cache"),
      XDG_CONFIG_HOME: this.path("home/.config"),
      XDG_DATA_HOME: this.path("home/.local/share"),
      XDG_STATE_HOME: this.path("home/.local/state"),
      VIBE_CONFIG: this.path("home/.vibe-action/config.yaml"),
    };
  }
}

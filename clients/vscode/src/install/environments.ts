import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { l10n } from "vscode";
import { isExecutable } from "../executable";

/** This marker file is written at the end of an install, and again at each use. */
const FINISHED = "finished";
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
/** Environments are kept this long, because another window may still be using or installing one. */
const DAYS_KEPT = { finished: 14, unfinished: 1 };
/** The hash is short because Windows limits the length of paths. */
const HASH_LENGTH = 10;

export function pythonIn(environment: string): string {
  return join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

const usedAt = (environment: string) => changedAt(join(environment, FINISHED));

/**
 * The Python environments in the extension's storage, each named after its wheel's hash. Every install has a
 * folder of its own, so two windows need no lock, and a killed install does not block the next one.
 */
export class Environments {
  readonly wheel: string;
  private readonly prefix: string;

  constructor(
    readonly root: string,
    wheelFolder: string,
  ) {
    const name = readdirSync(wheelFolder).find((file) => file.endsWith(".whl"));
    if (!name) {
      throw new Error(l10n.t("{folder} has no wheel", { folder: wheelFolder }));
    }
    this.wheel = join(wheelFolder, name);
    this.prefix = `${createHash("sha256").update(readFileSync(this.wheel)).digest("hex").slice(0, HASH_LENGTH)}-`;
  }

  /** Whether any version of the server has been installed here. */
  get wasInstalled(): boolean {
    return this.all().some(usedAt);
  }

  /**
   * Returns the environment that holds this wheel. Its Python is a link, which breaks if the system's Python is
   * removed.
   */
  current(): string | undefined {
    return this.all()
      .filter(
        (path) => basename(path).startsWith(this.prefix) && usedAt(path) && isExecutable(pythonIn(path)),
      )
      .sort((a, b) => usedAt(b) - usedAt(a))[0];
  }

  begin(): Promise<string> {
    mkdirSync(this.root, { recursive: true });
    return mkdtemp(join(this.root, this.prefix));
  }

  markAsUsed(environment: string): void {
    writeFileSync(join(environment, FINISHED), new Date().toISOString());
  }

  async remove(environment: string): Promise<void> {
    await rm(join(environment, FINISHED), { force: true });
    await rm(environment, { recursive: true, force: true, maxRetries: 3 });
  }

  async removeUnused(): Promise<void> {
    for (const path of this.all()) {
      const days = usedAt(path) ? DAYS_KEPT.finished : DAYS_KEPT.unfinished;
      if (Date.now() - (usedAt(path) || changedAt(path)) > days * DAY_MILLISECONDS) {
        await this.remove(path);
      }
    }
  }

  private all(): string[] {
    const entries = existsSync(this.root) ? readdirSync(this.root, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(this.root, name));
  }
}

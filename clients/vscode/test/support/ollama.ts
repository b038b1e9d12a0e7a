import { spawn } from "node:child_process";
import { atEnd } from "./cleanup";
import { ended, firstOutputMatching, onPath } from "./programs";

export async function startOllama(model = "gpt2"): Promise<{ url: string; model: string }> {
  const child = spawn(onPath("python"), ["-m", "support.ollama", model], { cwd: "../../tests" });
  atEnd(() => {
    child.kill("SIGTERM");
    return ended(child);
  });
  return JSON.parse(await firstOutputMatching(child, /^\{"url".*\}$/m)) as { url: string; model: string };
}

// The editor's own language models, and the buttons on a failed run. Each test goes on from the last.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const CONFIG = "home/.vibe-action/config.yaml";

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;

function packagedModels(): string {
  const file = sandbox.path("test-models.vsix");
  const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", file];
  execFileSync(resolve("node_modules/.bin/vsce"), ["package", ...flags], { cwd: "test/model-extension" });
  return file;
}

before(async () => {
  sandbox.write("home/.vibe-action/actions/greet.yaml", {
    version: "0.0.2",
    name: "greet",
    about: "Greets",
    api: { output: "dialog" },
    actions: [{ tag: "tag_greeting", run: "small", action: "Say hello.", reg: "^Hello" }],
  });
  const url = await model.listen();
  // The scripted server lists no models, so a run without a config finds no Ollama there.
  const variables = { SCRIPTED_MODEL: url, OLLAMA_HOST: url };
  editor = await Workbench.open(
    await startCodeServer(sandbox, { variables, extensions: [packagedModels()] }),
  );
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

async function run(node?: Record<string, unknown>): Promise<void> {
  if (node) {
    sandbox.configure({ provider: "vscode", ...node });
  }
  await editor.openFile("notes.txt");
  await editor.runPipeline("greet");
}

/** Finds a notification by the start of its message. */
function failure(start: RegExp) {
  const message = editor.page.locator(".notification-list-item-message").getByText(start);
  return editor.page.locator(".notification-toast").filter({ has: message });
}

scenario("without a config, a run picks a small model of the editor, says so, and streams", async () => {
  await run();
  const chat = await model.firstChat();
  assert.match(chat.prompt, /^User: Do the task .*\nUser: Say hello\.$/);
  await editor.notification("Using test/tiny-mini (vscode), as the config names no model.").waitFor();
  chat.say("Hello, ");
  await editor.webView.locator("article", { hasText: "Hello," }).waitFor();
  chat.end("world");
  await editor.webView.locator("article", { hasText: "Hello, world" }).waitFor();
});

// Before 1.127, VS Code does not pass a cancellation on to the model, so we check only the run.
scenario("a cancelled run ends while the editor's model is still writing", async () => {
  await run();
  const chat = await model.firstChat();
  await editor.command("intently: Cancel runs");
  await editor.openSideBar();
  await editor.treeRow(/^greet · cancelled/).waitFor();
  chat.end("Hello, too late");
});

scenario("Show trace opens the failed run", async () => {
  await run();
  (await model.firstChat()).end("Goodbye");
  const toast = failure(/^The reply does not match.*\(in greet, step “tag_greeting”\)$/);
  await toast.getByRole("button", { name: "Show trace" }).waitFor();
  assert.equal(await toast.getByRole("button", { name: "Open config" }).count(), 0);
  await toast.getByRole("button", { name: "Show trace" }).click();
  await editor.webView.locator("pre").getByText("Goodbye", { exact: true }).first().waitFor();
});

scenario("a wrong name lists the models, and Open config creates a missing config", async () => {
  await run({ model: "huge" });
  const toast = failure(/^VS Code has no model “huge”.*“test\/large”/);
  await toast.waitFor();
  await editor.screenshot("error buttons");
  sandbox.remove(CONFIG);
  await toast.getByRole("button", { name: "Open config" }).click();
  await editor.page.locator(".tab", { hasText: "config.yaml" }).waitFor();
  assert.ok(existsSync(sandbox.path(CONFIG)));
  assert.match(readFileSync(sandbox.path(CONFIG), "utf8"), /intently doctor/);
});

scenario("a refusal and a block each start with their cause", async () => {
  await run({ model: "forbidden" });
  await failure(/^intently is not allowed to use this model.*The test model refuses/).waitFor();
  await editor.dismiss("not allowed");
  await run({ model: "blocked", rate_limit_secs: 1 });
  await failure(/^The model is blocked for now.*It has accepted no request for 1 s/).waitFor();
});

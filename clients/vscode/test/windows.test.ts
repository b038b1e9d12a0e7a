// Typing, reloads and the side bar. The first test needs a window in which the server has not started.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { onPath } from "./support/programs";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { Workbench } from "./support/workbench";

const EXECUTABLE = 0o755;
const HEAD = "version: 0.0.2\nname: typed\nabout: Typed by hand\nactions:\n";
const sandbox = new Sandbox();
let editor: Workbench;

before(async () => {
  // No test here reaches a model.
  sandbox.configure({ provider: "ollama", host: await new RecordingProxy().listen(""), model: "unused" });
  const launcher = `#!/bin/sh\ntouch '${sandbox.path("started")}'\nexec '${onPath("intently")}' "$@"\n`;
  sandbox.write("home/launcher", launcher, EXECUTABLE);
  sandbox.write("workspace/ci.yaml", "version: 0.0.1\npermissions:\n  contents: read\n");
  sandbox.write("workspace/typed.ibci", "int other = 1\nllm ask() -> str:\n");
  sandbox.write("workspace/totals.ibci", "int total_before = 1\n");
  sandbox.write("workspace/words.txt", "quiet words");
  sandbox.write(
    "workspace/typed.yaml",
    `${HEAD}  - {tag: tag_a, run: value, action: a}\n  - {tag: tag_answer, run: value, action: b}\n  - tag: tag_last\n    `,
  );
  sandbox.write(
    "workspace/noted.yaml",
    `${HEAD}  - {tag: tag_a, run: small, action: '{tone}', val: [{name: tone, data: arg_tone}]}\n` +
      "args:\n  - {name: arg_tone, input: string, default: warm}\n",
  );
  const url = await startCodeServer(sandbox);
  sandbox.write("editor/Machine/settings.json", { "intently.server.path": "~/launcher" });
  editor = await Workbench.open(url);
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

function type(text: string): Promise<void> {
  return editor.page.keyboard.type(text);
}

function suggestion(label: string): Locator {
  return editor.page.locator(".suggest-widget.visible .label-name").getByText(label, { exact: true });
}

function waitForMatch(pattern: RegExp, group = 0): Promise<void> {
  return eventually(async () => assert.match(await editor.text(group), pattern));
}

/** Types the text, and presses Enter while the list offers its last word. */
async function typeLine(text: string, word: string): Promise<void> {
  await type(text);
  await suggestion(word).waitFor();
  await editor.press("Enter");
}

async function runListed(name: RegExp): Promise<void> {
  await editor.treeRow(name).hover();
  await editor.treeRow(name).getByRole("button", { name: "Run" }).click();
}

async function reload(): Promise<void> {
  const loaded = editor.page.waitForEvent("load");
  await editor.command("Developer: Reload Window");
  await loaded;
  await editor.page.locator(".statusbar").waitFor();
}

scenario("other YAML starts the server only once it becomes a pipeline", async () => {
  await editor.openFile("ci.yaml");
  // The answer shows that the extension is active, and has seen the file.
  await editor.command("intently: Show log");
  await editor.page.locator(".panel .output-view").waitFor();
  await editor.command("View: Toggle Panel Visibility");
  assert.equal(await editor.page.locator(".statusbar").getByText("intently").count(), 0);
  assert.ok(!existsSync(sandbox.path("started")));

  await editor.openFile("ci.yaml");
  await editor.press("Control+End");
  await type("actions:");
  await editor.status("The server is ready").waitFor();
  assert.ok(existsSync(sandbox.path("started")));
});

scenario("Enter after a whole word of a pipeline starts a new line", async () => {
  await editor.openFile("typed.yaml");
  await editor.lens("Preview").waitFor();
  await editor.press("Control+End");
  await typeLine("run: cmd", "cmd");
  await type("val:");
  await editor.press("Escape", "Enter");
  await typeLine("- data: tag_a", "tag_answer");
  await type("#");
  await waitForMatch(/run: cmd\n +val:\n +- data: tag_a\n +#$/);
});

scenario("Enter after a section's marker starts a new line", async () => {
  await editor.openFile("typed.ibci");
  await editor.lens("Run").waitFor();
  await editor.press("Control+End");
  await typeLine("__sys__", "__sys__");
  await type("Be kind");
  await waitForMatch(/__sys__\nBe kind$/);
});

scenario("a variable is not offered in its own initialiser", async () => {
  await editor.openFile("totals.ibci");
  await editor.lens("Run").waitFor();
  await editor.press("Control+End");
  await type("int total = tot");
  // VS Code opens no list for letters that arrive while the request for the space is under way.
  await editor.repeatUntilVisible(suggestion("total_before"), () => editor.press("Control+Space"));
  assert.equal(await suggestion("total").count(), 0);
});

scenario("names in messages are code or quoted, and show no backticks", async () => {
  await editor.openFile("misspelt.yaml");
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  await editor.press("F8");
  await editor.page.locator(".marker-widget", { hasText: "Did you mean “upper”" }).waitFor();
  await editor.press("Escape", "Control+.");
  await editor.page.locator(".action-widget .monaco-list-row", { hasText: "“upper”" }).first().waitFor();
  await editor.press("Escape");
  await editor.lens("Run").click();
  await editor.notification("“upper”").waitFor();
  await editor.openFile("noted.yaml");
  await editor.command("intently: Open live preview");
  await editor.webView.locator(".note code", { hasText: /^arg_tone$/ }).waitFor();
});

scenario("after a click on a pipeline, Run still uses the selection", async () => {
  await editor.openFile("words.txt");
  await editor.press("Control+Home", "Control+Shift+ArrowRight");
  await editor.openSideBar();
  await editor.treeRow(/^shout:/).click();
  await waitForMatch(/name: shout/, 1);
  await runListed(/^shout:/);
  await editor.waitForText("QUIET words");

  await editor.openFile("words.txt");
  await editor.press("End", "Control+Shift+ArrowLeft");
  await editor.group(1).locator(".view-line").first().click();
  await runListed(/^shout:/);
  await editor.waitForText("QUIET WORDS");
});

scenario("a bad name for a new pipeline can be corrected", async () => {
  await editor.command("intently: New pipeline");
  await editor.row("Among my own").click();
  const box = editor.quickInput.locator("input[type=text]");
  await editor.quickInput.getByText("Its name").waitFor();
  for (const [name, reason] of [
    ["my notes", "only letters, digits, “-” and “_”"],
    ["shout", "“shout” is taken"],
  ] as const) {
    await box.fill(name);
    await editor.press("Enter");
    await editor.quickInput.getByText(reason).waitFor();
    assert.equal(await box.inputValue(), name);
  }
  await box.fill("my-notes");
  await editor.press("Enter");
  await editor.page.locator(".tab", { hasText: "my-notes.yaml" }).waitFor();
});

scenario("Bind a key adds an entry to the list, with the caret in its key", async () => {
  await editor.openSideBar();
  for (const [name, key] of [
    ["shout", "f7"],
    ["ask", "f9"],
  ] as const) {
    await editor.treeRow(new RegExp(`^${name}:`)).click({ button: "right" });
    await editor.chooseFromMenu("Bind a key");
    await editor.notification(`Type the key for ${name}`).waitFor();
    await type(key);
  }
  await waitForMatch(/\[\s+\{ "key": "f7",[^}]*"shout"[^}]*\},\s+\{ "key": "f9",[^}]*"ask"[^}]*\}\s+\]\s*$/);
});

scenario("the preview and the timeline come back after a reload", async () => {
  await editor.openFile("release-note.yaml");
  await editor.command("intently: Show last run");
  await editor.webView.getByRole("heading", { name: "shout" }).waitFor();
  await editor.command("intently: Open live preview");
  await editor.webView.getByRole("heading", { name: "release-note" }).waitFor();
  await reload();
  await editor.webView.getByRole("heading", { name: "release-note" }).waitFor();
  await editor.page.locator(".tab", { hasText: "Run of shout" }).click();
  await editor.clickInWebView(editor.webView.getByRole("button", { name: "Save as test" }));
  await editor.page.locator(".tab", { hasText: ".case.yaml" }).waitFor();
});

scenario("tests are listed after a reload, with no file open", async () => {
  sandbox.write("workspace/tests/kept.case.yaml", "");
  await reload();
  await editor.command("Testing: Focus on Test Explorer View");
  await editor.testRow("kept", "unset").waitFor();
});

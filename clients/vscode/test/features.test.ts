// One window serves all of these, as opening one costs more than most tests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { startOllama } from "./support/ollama";
import { onPath } from "./support/programs";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { plain, Workbench } from "./support/workbench";

const QUESTION = "What is the capital of France?";
const SELECT_SECOND_LINE = ["Control+Home", "ArrowDown", "Shift+End"];
const notesWith = (line: string) => `before\n${line}\nafter\n`;

const sandbox = new Sandbox();
const proxy = new RecordingProxy();
let editor: Workbench;

function createTeamRepository(): string {
  const folder = sandbox.path("team");
  cpSync(sandbox.path("home/.vibe-action/actions/shout.yaml"), `${folder}/shout.yaml`);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", "Add shout"]]) {
    execFileSync("git", words, {
      cwd: folder,
      env: sandbox.environment(process.env.PATH ?? ""),
      stdio: "pipe",
    });
  }
  return `file://${folder}`;
}

before(async () => {
  ["intently", "python", "code-server", "ollama", "chromium", "git"].forEach(onPath);
  const { url, model } = await startOllama();
  sandbox.configure(
    { provider: "ollama", host: await proxy.listen(url), model, temperature: 0, num_predict: 400 },
    [{ name: "team", about: "The team's pipelines", git: createTeamRepository() }],
  );
  sandbox.write("editor/User/keybindings.json", [
    { key: "ctrl+k g", command: "intently.runOnSelection", args: "shout" },
  ]);
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    proxy.reset();
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

async function selectQuestion(): Promise<void> {
  await editor.openFile("notes.txt");
  await editor.press(...SELECT_SECOND_LINE);
}

function waitForResult(expected: string): Promise<void> {
  return eventually(async () =>
    assert.equal((await editor.webView.locator("article.done").innerText()).trim(), expected),
  );
}

async function startHeldRun(): Promise<void> {
  proxy.isHolding = true;
  await selectQuestion();
  await editor.runPipeline("answer");
  await eventually(() => assert.equal(proxy.chats.length, 1));
  await editor.notification("answer: tag_answer").waitFor();
  assert.equal(proxy.chats[0]?.isClosed, false);
}

async function assertRunWasCancelled(): Promise<void> {
  await eventually(() => assert.ok(proxy.chats[0]?.isClosed));
  await editor.notification("tag_answer").waitFor({ state: "hidden" });
  assert.equal(await editor.text(), notesWith(QUESTION));
}

// This test comes first, because it needs a window in which the server has not started.
scenario("the light bulb offers pipelines before and after the server starts", async () => {
  await editor.openFile("notes.txt");
  await editor.chooseFromLightBulb("intently: run a pipeline…", SELECT_SECOND_LINE);
  await editor.pick("shout");
  await editor.waitForText(notesWith(QUESTION.toUpperCase()));
  await editor.press("Control+z");
  await editor.waitForText(notesWith(QUESTION));

  await editor.chooseFromLightBulb("intently: shout", SELECT_SECOND_LINE);
  await editor.waitForText(notesWith(QUESTION.toUpperCase()));
});

scenario("the Refactor menu offers pipelines", async () => {
  await selectQuestion();
  await editor.press("Control+Shift+r");
  await editor.page.locator(".action-widget .monaco-list-row", { hasText: "intently: shout" }).waitFor();
});

scenario("the model's reply replaces the selection, and one undo restores it", async () => {
  await selectQuestion();
  await editor.press("Control+k", "a");
  await editor.row("answer").waitFor();
  await editor.screenshot("picker");
  await editor.pick("answer");

  const reply = await eventually(
    () => proxy.chats[0]?.reply.trim() || assert.fail("The model has not replied."),
  );
  assert.deepEqual(
    proxy.chats.map((chat) => chat.prompt),
    [`Answer in one short sentence: ${QUESTION}`],
  );
  assert.match(reply, /Paris/);
  await editor.waitForText(notesWith(reply));
  await editor.press("Control+z");
  await editor.waitForText(notesWith(QUESTION));
});

scenario("log-filter asks what to look for, and shows the lines that the model kept", async () => {
  proxy.script = () => String(proxy.chats.length % 2 === 1);
  await editor.openFile("app.log");
  await editor.runPipeline("log-filter");
  await editor.quickInput.locator(".quick-input-title", { hasText: "log-filter" }).waitFor();
  await editor.page.keyboard.type("database trouble");
  await editor.screenshot("input");
  await editor.press("Enter");

  await editor.webView.locator("article.done").waitFor();
  const lines = readFileSync(sandbox.path("workspace/app.log"), "utf8").trim().split("\n");
  const linesInEachPrompt = proxy.chats.map(({ prompt }) => lines.filter((line) => prompt.includes(line)));
  assert.deepEqual(
    linesInEachPrompt,
    lines.map((line) => [line]),
  );
  assert.ok(proxy.chats.every(({ prompt }) => prompt.includes("database trouble")));
  const kept = lines.filter((_, index) => index % 2 === 0).join("\n");
  assert.equal((await editor.webView.locator("article.done pre").innerText()).trim(), kept);
  assert.equal(await editor.copiedBy(editor.webView.getByRole("button", { name: "Copy" })), kept);
  await editor.screenshot("result");
});

scenario("translate asks for the language, and offers the last answer", async () => {
  proxy.script = () => "Hola";
  const box = editor.quickInput.locator("input[type=text]");
  for (const offered of ["English", "Spanish"]) {
    await editor.reset();
    await selectQuestion();
    await editor.runPipeline("translate");
    await editor.quickInput.locator(".quick-input-title", { hasText: "translate" }).waitFor();
    assert.equal(await box.inputValue(), offered);
    await editor.page.keyboard.type("Spanish");
    await editor.press("Enter");
    await editor.waitForText(notesWith("Hola"));
  }
  assert.ok(proxy.chats.every(({ prompt }) => prompt.includes("into Spanish.")));
});

scenario("a preview is wrapped read-only text, and closes without a question", async () => {
  await editor.openFile("release-note.yaml");
  await editor.lens("Preview").click();
  await eventually(async () => assert.match(await editor.text(1), /Change: ‹/));
  await editor.group(1).locator(".view-line").first().click();
  await editor.press("x");
  await editor.page.locator(".monaco-editor-overlaymessage", { hasText: "read-only" }).waitFor();
  await editor.press("Escape");
  const copied = await editor.copiedBy(editor.group(1).getByRole("button", { name: "Copy result" }));
  assert.match(copied, /release note for people who do not program/);
  await editor.command("View: Close Editor");
  await editor.group(1).waitFor({ state: "detached" });
});

scenario("only YAML and IBC-Inter files get language features and the status item", async () => {
  const rename = editor.page.getByRole("menuitem", { name: "Rename Symbol" });
  await editor.openFile("release-note.yaml");
  await editor.status("The server is ready").waitFor();
  await editor.press("Shift+F10");
  await rename.waitFor();
  await editor.press("Escape");

  await editor.openFile("notes.txt");
  await editor.status("The server is ready").waitFor({ state: "hidden" });
  await editor.press("Shift+F10");
  await editor.page.getByRole("menuitem", { name: "Run pipeline on selection" }).waitFor();
  assert.equal(await rename.count(), 0);
});

scenario("the key binding clashes with none of VS Code's", async () => {
  await editor.command("Preferences: Open Keyboard Shortcuts");
  await editor.page.locator(".keybindings-header input").fill('"ctrl+k a"');
  const commands = editor.page.locator(".keybindings-table-container .command-label");
  await eventually(async () =>
    assert.deepEqual(await commands.allInnerTexts(), ["intently: Run pipeline on selection"]),
  );
});

scenario("a key bound to one pipeline runs it on a backward selection of fresh typing", async () => {
  await editor.openFile("notes.txt");
  await editor.press("Control+End");
  await editor.page.keyboard.insertText("😀 keep naïve");
  await editor.press("Control+Shift+ArrowLeft", "Control+k", "g");
  await editor.waitForText(`${notesWith(QUESTION)}😀 keep NAÏVE`);
});

scenario("nothing runs on a selection that went stale while the picker was open", async () => {
  sandbox.write("workspace/shifting.txt", notesWith(QUESTION));
  await editor.openFile("shifting.txt");
  await editor.press(...SELECT_SECOND_LINE, "Control+k", "a");
  await editor.row("shout").waitFor();
  const shifted = `new first line\n${notesWith(QUESTION)}`;
  sandbox.write("workspace/shifting.txt", shifted);
  await editor.waitForText(shifted);
  await editor.pick("shout");
  await editor.notification("The document changed before the pipeline could start").waitFor();
  assert.equal(await editor.text(), shifted);
});

scenario("a pipeline from the context menu reads and writes the editor's clipboard", async () => {
  await editor.page.evaluate(() => navigator.clipboard.writeText("copied"));
  await selectQuestion();
  await editor.press("Shift+F10");
  await editor.chooseFromMenu("Run pipeline on selection");
  await editor.pick("append-to-clipboard");
  await editor.notification("the result is on the clipboard").waitFor();
  assert.equal(await editor.clipboard(), `copied + ${QUESTION}`);
  assert.equal(await editor.text(), notesWith(QUESTION));
});

scenario("a workspace's command runs only once it is allowed", async () => {
  await editor.openFile("notes.txt");
  await editor.runPipeline("stamp");
  assert.match(plain(await editor.dialog.innerText()), /echo stamped >> stamp\.txt\s+cat stamp\.txt/);
  await editor.screenshot("approval");
  for (const key of ["Enter", "Escape"]) {
    await editor.dialog.locator(":focus").waitFor();
    await editor.press(key);
    if (key === "Enter") {
      await editor.row("Cancel").waitFor();
      await editor.press("Enter");
    }
    await editor.notification("was not allowed to run").waitFor();
    assert.ok(!existsSync(sandbox.path("workspace/stamp.txt")));
    await editor.dismiss("was not allowed to run");
    await editor.runPipeline("stamp");
  }
  await editor.dialog.getByRole("button", { name: "Allow" }).click();
  await waitForResult("stamped");
  await editor.runPipeline("stamp");
  await waitForResult("stamped\nstamped");
});

scenario("a command too long for a dialog is shown beside the editor for approval", async () => {
  const action = [...Array.from({ length: 26 }, (_, index) => `: ${index}`), "echo the last line"].join("\n");
  const actions = [{ tag: "tag_long", run: "cmd", action }];
  sandbox.write("workspace/.vibe-action/actions/long.yaml", {
    version: "0.0.2",
    name: "long",
    about: "Is long",
    actions,
  });
  await editor.openFile("notes.txt");
  await editor.runPipeline("long");
  await eventually(async () => assert.match(await editor.text(1), /echo the last line/));
  await editor.row("Allow").waitFor();
  await editor.screenshot("long approval");
  await editor.row("Allow").click();
  await waitForResult("the last line");
});

scenario("cancelling a run closes its input box", async () => {
  await editor.openFile("app.log");
  await editor.runPipeline("log-filter");
  await editor.quickInput.locator(".quick-input-title", { hasText: "log-filter" }).waitFor();
  await editor.notification("log-filter").getByRole("button", { name: "Cancel" }).click();
  await editor.quickInput.waitFor({ state: "hidden" });
});

scenario("Cancel in the progress notification closes the connection to the model", async () => {
  await startHeldRun();
  await editor.screenshot("progress");
  await editor.notification("tag_answer").getByRole("button", { name: "Cancel" }).click();
  await assertRunWasCancelled();
});

for (const title of ["Cancel runs", "Restart server"]) {
  scenario(`"${title}" ends a run`, async () => {
    await startHeldRun();
    await editor.command(`intently: ${title}`);
    await assertRunWasCancelled();
  });
}

scenario("the picker clones a group, and then runs its pipelines", async () => {
  await selectQuestion();
  await editor.runPipeline("team");
  await editor.notification("is ready, with 1 pipeline").waitFor();
  await editor.runPipeline("team shout");
  await editor.waitForText(notesWith(QUESTION.toUpperCase()));
});

scenario("a broken pipeline opens from the picker, with a diagnostic on the typo", async () => {
  await editor.openFile("notes.txt");
  await editor.press("Control+k", "a");
  await editor.quickInput.getByPlaceholder("Pipeline to run").fill("misspelt");
  assert.match(await editor.row("misspelt").innerText(), /Did you mean “upper”/);
  await editor.row("misspelt").click();

  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  await editor.press("F8");
  assert.match(await editor.page.locator(".marker-widget").innerText(), /Did you mean “upper”/);
  await editor.page.locator(".statusbar").getByText("Ln 10, Col 21").waitFor();
  await editor.screenshot("diagnostic");
});

function suggestion(label: string): Locator {
  return editor.page
    .locator(".suggest-widget.visible .monaco-list-row.focused .label-name")
    .getByText(label, { exact: true });
}

scenario("completion pops up inside a string", async () => {
  await editor.openFile("misspelt.yaml");
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  // Only letters are typed, because `|` would open the list whatever the settings say.
  await editor.press("Control+End", "ArrowUp", "ArrowUp", "End", "ArrowLeft", "Control+Backspace");
  await editor.page.keyboard.type("upp");
  await suggestion("upper").waitFor();
  await editor.screenshot("completion");
  await editor.press("Enter");
  await eventually(async () => assert.match(await editor.text(), /mods: 'trim\|upper'/));
  await editor.group().locator(".squiggly-error").waitFor({ state: "detached" });
});

scenario("a step's snippet is indented like its neighbours", async () => {
  await editor.openFile("stamp.yaml");
  const original = await editor.text();
  await editor.press("Control+End");
  await editor.page.keyboard.type("  - model");
  await suggestion("model step").waitFor();
  await editor.press("Enter");
  const step = [
    "  - tag: tag_answer",
    "    run: small",
    "    val:",
    "      - name: text",
    "        data: query_raw",
    "    action: |",
    "      What the model should do.",
    "",
    "      {text}",
  ];
  await eventually(async () =>
    assert.equal((await editor.text()).replaceAll(/ +$/gm, ""), original + step.join("\n")),
  );
});

scenario("hover on a step shows its prompt, with a hole for the selection", async () => {
  await editor.openFile("release-note.yaml");
  const hover = await editor.hover("tag_note", "Write");
  await eventually(async () =>
    assert.match(
      plain(await hover.innerText()),
      /release note for people who do not program\.\s+Change: ‹selection›/,
    ),
  );
  await editor.screenshot("hover");
});

// A new user's machine, with no intently and at first no Python. Each test goes on from where the last one ended.
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { before, test } from "node:test";
import { basePython, pipSettings, programsWithoutPython } from "./support/bareMachine";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { startOllama } from "./support/ollama";
import { changeBundledWheel, environments, hasEngine, INSTALL, SERVERS, withhold } from "./support/installs";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { plain, Workbench } from "./support/workbench";

const EXECUTABLE = 0o755;
const QUESTION = "What is the capital of France?";
const notesWith = (line: string) => `before\n${line}\nafter\n`;

const sandbox = new Sandbox();
const proxy = new RecordingProxy();
let url: string;
let editor: Workbench;

before(async () => {
  const ollama = await startOllama();
  const host = await proxy.listen(ollama.url);
  sandbox.configure({ provider: "ollama", host, model: ollama.model, temperature: 0, num_predict: 400 });
  sandbox.write("workspace/python3", `#!/bin/sh\ntouch '${sandbox.path("workspace-was-run")}'\n`, EXECUTABLE);
  sandbox.write("workspace/.vscode/settings.json", {
    "intently.server.python": sandbox.path("workspace/python3"),
  });
  url = await startCodeServer(sandbox, {
    searchPath: `${programsWithoutPython(sandbox)}:.`,
    variables: { ...pipSettings(), PIP_CONSTRAINT: sandbox.path("constraints.txt") },
  });
  editor = await Workbench.open(url);
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    proxy.reset();
    await editor.attempt(name, steps);
    assert.ok(!existsSync(sandbox.path("workspace-was-run")), "The workspace chose the Python.");
  });
}

async function selectQuestion(): Promise<void> {
  await editor.reset();
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
}

function modelReply(): Promise<string> {
  return eventually(() => proxy.chats[0]?.reply.trim() || assert.fail("The model has not replied."));
}

scenario("without a usable Python, the message says what was tried", async () => {
  sandbox.write("bin/python3", "#!/bin/sh\necho 3.9 >&2\nexit 1\n", EXECUTABLE);
  await editor.openFile("misspelt.yaml");
  const offer = editor.notification("intently needs its server");
  await offer.waitFor();
  await editor.screenshot("install offer");
  await offer.getByRole("button", { name: "Install" }).click();
  const text = await editor.notification("needs Python 3.11 or later").innerText();
  assert.ok(text.includes(`${sandbox.path("bin/python3")}: it is Python 3.9`), text);
  assert.match(text, /Install one, or name it in intently\.server\.python/);
  await editor.screenshot("no python");
});

scenario("a cancelled install leaves nothing", async () => {
  symlinkSync(basePython(), sandbox.path("bin/python"));
  withhold(sandbox, undefined);
  await editor.notification("needs Python").getByRole("button", { name: "Try again" }).click();
  const progress = editor.notification("Installing intently: Server");
  await progress.getByRole("button", { name: "Cancel" }).click(INSTALL);
  await editor.status("The server is not installed").waitFor();
  assert.deepEqual(environments(sandbox), []);
});

scenario("a failed install gives pip's reason, and leaves nothing", async () => {
  withhold(sandbox, "attrs");
  await editor.command("intently: Install server");
  await editor.notification(/server failed: .*conflicting dependencies/).waitFor(INSTALL);
  assert.deepEqual(environments(sandbox), []);
});

scenario("the server is installed without the engine of the built-in model", async () => {
  withhold(sandbox, undefined);
  await editor.notification("server failed").getByRole("button", { name: "Try again" }).click();
  await editor.notification("Installing intently: Server").waitFor(INSTALL);
  await editor.screenshot("installing");
  await editor.status("The server is ready").waitFor(INSTALL);
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  assert.deepEqual(environments(sandbox).map(hasEngine), [false]);
});

scenario(
  "a new wheel is installed unasked, by two windows at once, past a half-finished install",
  async () => {
    const [older = ""] = environments(sandbox);
    const halfFinished = sandbox.path(`${SERVERS}/killed`);
    sandbox.write(`${SERVERS}/killed/pyvenv.cfg`, "");
    utimesSync(halfFinished, 0, 0);
    const second = await Workbench.open(url);
    changeBundledWheel(sandbox);
    await Promise.all([editor.command("intently: Restart server"), second.openFile("misspelt.yaml")]);
    await Promise.all([editor, second].map((window) => window.notification("Updating intently").waitFor()));
    for (const window of [editor, second]) {
      await window.status("The server is ready").waitFor(INSTALL);
      await window.group().locator(".squiggly-error").waitFor({ state: "attached" });
    }
    await second.close();
    await eventually(() => assert.ok(!existsSync(halfFinished)));
    assert.ok(environments(sandbox).some((path) => path !== older));
  },
);

scenario("the installed server gives a diagnostic and a hover", async () => {
  await editor.press("Escape");
  await editor.openFile("misspelt.yaml");
  await editor.press("F8");
  assert.match(await editor.page.locator(".marker-widget").innerText(), /Did you mean “upper”/);
  await editor.openFile("release-note.yaml");
  const hover = await editor.hover("tag_note", "Write");
  assert.match(plain(await hover.innerText()), /Change: ‹selection›/);
});

scenario("it shows the live preview", async () => {
  await editor.goTo(14, 5);
  await editor.command("intently: Open live preview");
  await editor.webView
    .locator(".messages", { hasText: "release note for people who do not program" })
    .waitFor();
});

scenario("it copies a result to the clipboard", async () => {
  await selectQuestion();
  await editor.runPipeline("release-note");
  await editor.notification("the result is on the clipboard").waitFor();
  assert.equal(await editor.clipboard(), await modelReply());
});

scenario("it shows a result beside the editor", async () => {
  await selectQuestion();
  await editor.runPipeline("ask");
  assert.match(await modelReply(), /Paris/);
  await editor.webView.locator("article.done", { hasText: await modelReply() }).waitFor();
});

scenario("it cancels a run", async () => {
  proxy.isHolding = true;
  await selectQuestion();
  await editor.runPipeline("answer");
  await eventually(() => assert.equal(proxy.chats.length, 1));
  await editor.notification("tag_answer").getByRole("button", { name: "Cancel" }).click();
  await eventually(() => assert.ok(proxy.chats[0]?.isClosed));
  assert.equal(await editor.text(), notesWith(QUESTION));
});

scenario(
  "it replaces the selection, in one undo step, and the run's trace becomes a passing test",
  async () => {
    await selectQuestion();
    await editor.runPipeline("answer");
    const reply = await modelReply();
    await editor.waitForText(notesWith(reply));
    await editor.press("Control+z");
    await editor.waitForText(notesWith(QUESTION));

    await editor.openSideBar();
    await editor.treeRow(/^answer · ok/).click();
    await editor.webView.locator("figure.reply", { hasText: reply }).waitFor();
    await editor.clickInWebView(editor.webView.getByRole("button", { name: "Save as test" }));
    await editor.page.locator(".tab", { hasText: ".case.yaml" }).waitFor();
    const [saved = ""] = sandbox.cases();
    assert.ok(readFileSync(saved, "utf8").includes(reply));

    await editor.runAllTests();
    await editor.testRow("answer", "passed").waitFor();
    assert.equal(proxy.chats.length, 1);
  },
);

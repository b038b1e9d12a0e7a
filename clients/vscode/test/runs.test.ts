// The side bar, traces and recorded tests, in a workspace of two folders. Each test goes on from the last.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const RELEASE_NOTE = "workspace/.vibe-action/actions/release-note.yaml";
const PROMPT = "Write a one-line release note for people who do not program.\n\nChange: before";

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;

before(async () => {
  sandbox.configure({ provider: "ollama", host: await model.listen(), model: "scripted" });
  sandbox.write("other/other.txt", "text\n");
  sandbox.write(
    "other/.vibe-action/actions/greet.yaml",
    `version: 0.0.2
name: greet
about: Greet someone
args:
  - name: arg_who
    input: string
    help: Whom to greet
api:
  output: dialog
actions:
  - tag: tag_greeting
    run: value
    val:
      - name: who
        data: arg_who
    action: Hello, {who}
`,
  );
  sandbox.write("both.code-workspace", { folders: [{ path: "workspace" }, { path: "other" }] });
  const url = new URL(await startCodeServer(sandbox));
  url.search = new URLSearchParams({ workspace: sandbox.path("both.code-workspace") }).toString();
  editor = await Workbench.open(url.href);
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

const button = (name: string) => editor.webView.getByRole("button", { name });
const result = (text: string) => editor.webView.locator("article", { hasText: text });
const shown = (text: string) => editor.webView.locator("pre").getByText(text, { exact: true }).first();

async function pressRun(pipeline: RegExp): Promise<void> {
  await editor.treeRow(pipeline).hover();
  await editor.treeRow(pipeline).getByRole("button", { name: "Run" }).click();
}

scenario(
  "the side bar lists the pipelines of the editor's folder, and a run asks for a missing arg",
  async () => {
    await editor.openSideBar();
    await editor.treeRow(/^release-note/).waitFor();
    await editor.openFile("other.txt");
    await pressRun(/^greet/);
    assert.equal(await editor.treeRow(/^release-note/).count(), 0);
    await editor.quickInput.getByText("Whom to greet").waitFor();
    await editor.quickInput.locator("input[type=text]").fill("Ada");
    await editor.press("Enter");
    await result("Hello, Ada").waitFor();
  },
);

scenario("a run appears in the side bar, and opens as a timeline that leads to the source", async () => {
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "Shift+End");
  await pressRun(/^release-note/);
  const chat = await model.firstChat();
  chat.say("", "Keep it short.");
  chat.end("It is <i>better</i> now.");
  await editor.treeRow(/^release-note · ok/).click();
  for (const text of [PROMPT, "Keep it short.", "It is <i>better</i> now."]) {
    await shown(text).waitFor();
  }
  assert.deepEqual(await editor.webView.locator("summary .name").allInnerTexts(), [
    "tag_audience",
    "tag_note",
  ]);
  await editor.screenshot("trace");
  await editor.webView.locator("summary", { hasText: "tag_audience" }).press("Enter");
  await shown("people who do not program").waitFor();
  await editor.clickInWebView(button("Go to source").first());
  await editor.group().locator('.monaco-editor.focused[data-uri$="/release-note.yaml"]').waitFor();
  await editor.page
    .locator(".statusbar")
    .getByText(/^Ln 9,/)
    .waitFor();
});

scenario("the picker lists the latest pipeline first", async () => {
  await editor.openFile("notes.txt");
  await editor.command("intently: Run pipeline on selection");
  await editor.row("shout").waitFor();
  assert.match(
    await editor.quickInput.locator(".monaco-list-row").first().innerText(),
    /^release-note.*recent/s,
  );
  await editor.screenshot("recent");
});

scenario("Run again asks the model, unless it is told to reuse the replies", async () => {
  await editor.command("intently: Show last run");
  await button("Reuse replies").click();
  await eventually(async () => assert.equal(await editor.treeRows(/^release-note · ok/).count(), 2));
  await editor.page.locator(".tab", { hasText: /^release-note/ }).waitFor();
  await editor.command("intently: Show last run");
  await editor.webView.locator(".badge", { hasText: "reused" }).waitFor();
  assert.equal(model.chats.length, 0);

  await button("Run again").click();
  const chat = await model.firstChat();
  assert.equal(chat.prompt, PROMPT);
  chat.end("It is faster now.");
  await eventually(async () => assert.equal(await editor.treeRows(/^release-note · ok/).count(), 3));
});

scenario(
  "a saved run passes in the Test Explorer, fails with a diff after a change, and is recorded afresh",
  async () => {
    await editor.command("intently: Save run as test");
    await editor.page.locator(".tab", { hasText: ".case.yaml" }).waitFor();
    await editor.runAllTests();
    await editor.testRow("release-note", "passed").waitFor();

    sandbox.write(
      RELEASE_NOTE,
      readFileSync(sandbox.path(RELEASE_NOTE), "utf8").replace("one-line", "rhyming"),
    );
    await editor.runAllTests();
    await editor.testRow("release-note", "failed").waitFor();
    const diff = editor.page.locator(".monaco-diff-editor .view-line", { hasText: "rhyming" }).first();
    await editor.repeatUntilVisible(diff, () => editor.testRow("release-note", "failed").click());
    await editor.screenshot("failed test");
    assert.equal(model.chats.length, 0);

    await editor.testRow("release-note", "failed").click({ button: "right" });
    await editor.chooseFromMenu("Execute Using Profile...");
    await editor.row("Run for real and record again").click();
    (await model.firstChat()).end("Fast at last.");
    await editor.testRow("release-note", "passed").waitFor();
    assert.match(readFileSync(sandbox.cases()[0] ?? "", "utf8"), /rhyming.*Fast at last/s);
  },
);

scenario("an old run marks the step whose source has changed", async () => {
  await editor.openSideBar();
  await editor
    .treeRows(/^release-note · ok/)
    .last()
    .click();
  await editor.webView.locator("summary", { hasText: "tag_note" }).getByText("source changed").waitFor();
});

scenario("a failed run opens on its error", async () => {
  const actions = [{ tag: "tag_fail", run: "cmd", action: "echo out of paper >&2; exit 3" }];
  sandbox.write("home/.vibe-action/actions/fail.yaml", {
    version: "0.0.2",
    name: "fail",
    about: "Fails",
    actions,
  });
  await editor.openFile("notes.txt");
  await editor.runPipeline("fail");
  await editor.treeRow(/^fail · failed/).click();
  await editor.webView.locator("details figure.failed", { hasText: "out of paper" }).waitFor();
  await editor.screenshot("failed run");
});

scenario("a pipeline whose own file is in view runs on its sample, and leaves the file alone", async () => {
  const tabs = (name: RegExp) => editor.page.locator(".tab", { hasText: name });
  await editor.treeRow(/^shout:/).click();
  await editor.lens("Set a sample").click();
  await editor.quickInput.locator("input[type=text]").fill("quiet words");
  await editor.press("Enter");
  await editor.lens("Set a sample").waitFor({ state: "hidden" });
  const source = await editor.text();
  await editor.group().locator(".view-line", { hasText: "about" }).click();
  await editor.press("Control+a");
  await pressRun(/^shout:/);
  await result("QUIET WORDS").waitFor();

  // With the focus on the result, the file must not open a second time on top of it.
  await result("QUIET WORDS").click();
  await pressRun(/^shout:/);
  await editor.webView.getByText("2 of 2").waitFor();
  assert.equal(await tabs(/^shout(?!\.yaml)/).count(), 1);
  assert.equal(await tabs(/^shout\.yaml/).count(), 1);
  assert.equal(await editor.text(), source);
});

scenario("with no file in view, a pipeline opens its own and runs on its sample", async () => {
  await pressRun(/^shout:/);
  await result("QUIET WORDS").waitFor();
  assert.match(await editor.text(), /name: shout/);
});

scenario("New pipeline, from the walkthrough, writes a template in the chosen folder", async () => {
  // A narrow walkthrough leaves out its pages.
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.command("Welcome: Open Walkthrough...");
  await editor.row("Get started with intently").click();
  await editor.page.locator(".getting-started-step", { hasText: "Write your own" }).click();
  await editor.webView.getByText("Say this in fewer words").waitFor();
  await editor.screenshot("walkthrough");
  await editor.page.locator(".getting-started-step").getByRole("button", { name: "New pipeline" }).click();
  await editor.row("In other").click();
  await editor.quickInput.locator(".quick-input-title", { hasText: /pipeline/i }).waitFor();
  await editor.quickInput.locator("input[type=text]").fill("brand-new");
  await editor.press("Enter");
  await editor.page.locator(".tab", { hasText: "brand-new.yaml" }).waitFor();
  assert.ok(existsSync(sandbox.path("other/.vibe-action/actions/brand-new.yaml")));
  await editor.openSideBar();
  await editor.treeRow(/^brand-new/).waitFor();
});

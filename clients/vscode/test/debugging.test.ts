// The debugger. VS Code keeps breakpoints and filters between sessions, so each test goes on from the last.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { DebugView } from "./support/debugView";
import { eventually } from "./support/eventually";
import { onPath, PATH_FOLDERS } from "./support/programs";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const COUNT = "workspace/.vibe-action/actions/count.yaml";
const COUNT_TEXT = `version: 0.0.2
name: count
about: Count the legs
actions:
  - tag: tag_animal
    run: value
    action: spider
  - tag: tag_legs
    run: small
    val:
      - name: animal
        data: tag_animal
    action: How many legs has a {animal}?
    reply:
      type: integer
    attempts: 2
`;
const LEGS = `str animal = "spider"
@ Count the legs of a $animal
int legs = @~ How many? ~
llmexcept:
    retry "Only digits."
print("It has", legs)
`;

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;
let debug: DebugView;

before(async () => {
  sandbox.configure({ provider: "ollama", host: await model.listen(), model: "scripted" });
  sandbox.write(COUNT, COUNT_TEXT);
  sandbox.write("workspace/legs.ibci", LEGS);
  const launcher = `#!/bin/sh\necho $$ > '${sandbox.path("server.pid")}'\nexec '${onPath("intently")}' "$@"\n`;
  sandbox.write("bin/intently", launcher, 0o755);
  const searchPath = [sandbox.path("bin"), ...PATH_FOLDERS].join(delimiter);
  editor = await Workbench.open(await startCodeServer(sandbox, { searchPath }));
  debug = new DebugView(editor);
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await debug.stop();
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

const result = (text: string) => editor.webView.locator("article.done", { hasText: text });

async function openCount(): Promise<void> {
  await editor.openFile("count.yaml");
  await editor.lens("Debug").waitFor();
}

scenario("F5 needs no launch.json, and a breakpoint shows the step's values", async () => {
  await openCount();
  await editor.goTo(13, 1);
  await editor.repeatUntilVisible(editor.group().locator(".codicon-debug-breakpoint"), () =>
    editor.press("F9"),
  );
  await editor.press("F5");
  await debug.frame("tag_legs").waitFor();
  await debug.variable("animal", "spider").waitFor();
  await editor.screenshot("breakpoint");
  assert.equal(model.chats.length, 0);
  await editor.press("F5");
  (await model.firstChat()).end("8");
  await result("8").waitFor();
  await debug.toolbar.waitFor({ state: "hidden" });
  await editor.command("Remove All Breakpoints");
});

scenario("a typed reply forces a second attempt, and the timeline marks it", async () => {
  await openCount();
  await editor.lens("Debug").click();
  await debug.frame("tag_animal").waitFor();
  await debug.filter("Model calls").check();
  await editor.command("intently: Open live preview");
  await debug.press("Continue");
  await editor.webView.getByText("The debugger has stopped at this call").waitFor();
  await debug.setReply("a lot");
  await debug.press("Continue");
  await editor.webView.locator(".messages", { hasText: "a lot" }).waitFor();

  await debug.editReply("I count\n6");
  await debug.variable("reply", "6").waitFor();
  await editor.screenshot("reply editor");
  await editor.page.locator(".codelens-decoration a", { hasText: "Continue with this reply" }).click();
  await debug.toolbar.waitFor({ state: "hidden" });
  await editor.page.locator(".tab", { hasText: "Reply" }).waitFor({ state: "hidden" });
  await editor.reset();
  await editor.command("intently: Show last run");
  await editor.webView.locator(".badge", { hasText: "typed reply" }).nth(1).waitFor();
  await editor.webView.locator("figure", { hasText: /^result\s*6$/ }).waitFor();
  await editor.screenshot("typed replies");
  assert.equal(model.chats.length, 0);
});

scenario("in a program, a typed reply forces an llmexcept, whose advice is in the next prompt", async () => {
  await editor.openFile("legs.ibci");
  await editor.lens("Debug").waitFor();
  await editor.command("intently: Open live preview");
  await editor.goTo(5, 1);
  await editor.press("F9", "F5");
  await debug.variable("user", "How many?").waitFor();
  await debug.setReply("lots");
  await debug.press("Continue");
  await debug.frame("5:1").waitFor();
  await debug.press("Continue");
  await editor.webView.locator(".messages", { hasText: /lots.*Only digits|Only digits.*lots/s }).waitFor();
  await editor.webView.locator(".piece.intent", { hasText: "spider" }).waitFor();
  await editor.screenshot("llmexcept");
  await debug.setReply("8");
  await debug.press("Continue");
  await editor.page.locator(".repl .output", { hasText: "It has 8" }).first().waitFor();
  assert.equal(model.chats.length, 0);
  await editor.command("Remove All Breakpoints");
});

scenario("Ask again sends the prompt as the editor has it, without saving", async () => {
  await openCount();
  await editor.lens("Debug").click();
  await debug.frame("tag_animal").waitFor();
  assert.equal(await debug.button("Ask again").count(), 0);
  await debug.press("Continue");
  await debug.variable("user", "How many").waitFor();
  await editor.group().locator(".view-line", { hasText: "How" }).click();
  await editor.press("End");
  await editor.page.keyboard.type(" Really?");
  await debug.press("Ask again");
  const chat = await model.firstChat();
  assert.equal(chat.prompt, "How many legs has a spider? Really?");
  await debug.button("Pause").waitFor();
  chat.end("eight");
  await debug.variable("reply", "eight").waitFor();
  assert.equal(readFileSync(sandbox.path(COUNT), "utf8"), COUNT_TEXT);
});

scenario("a debugged pipeline replaces the selection", async () => {
  await editor.openFile("notes.txt");
  const text = await editor.text();
  await editor.press("Control+Home", "Shift+End");
  await editor.command("intently: Debug pipeline on selection");
  await editor.pick("answer");
  await debug.frame("tag_").waitFor();
  await debug.press("Continue");
  await debug.setReply("mine");
  await debug.press("Continue");
  await debug.toolbar.waitFor({ state: "hidden" });
  await editor.page.locator(".tab", { hasText: "notes.txt" }).click();
  await editor.waitForText(text.replace("before", "mine"));
  await debug.filter("Model calls").uncheck();
});

scenario("Debug on a failed run's message, and in the side bar, lands at the failure", async () => {
  await openCount();
  await editor.lens("Run").click();
  (await model.chat(0)).end("many");
  (await model.chat(1)).end("plenty");
  await editor.notification("plenty").getByRole("button", { name: "Debug" }).click();
  await debug.failure("plenty").waitFor();
  await editor.screenshot("debugged run");
  await debug.stop();

  await editor.openSideBar();
  await editor.treeRow(/^count · failed/).hover();
  await editor
    .treeRow(/^count · failed/)
    .getByRole("button", { name: "Debug run" })
    .click();
  await debug.failure("plenty").waitFor();
  assert.equal(model.chats.length, 2);
});

scenario("a debugged test stops at its changed prompt, and still fails", async () => {
  await openCount();
  await editor.lens("Run").click();
  (await model.firstChat()).end("8");
  await result("8").waitFor();
  await editor.reset();
  await editor.command("intently: Save run as test");
  await editor.page.locator(".tab", { hasText: ".case.yaml" }).waitFor();
  sandbox.write(COUNT, COUNT_TEXT.replace("many legs", "many eyes"));
  await editor.runAllTests();
  await editor.testRow("count", "failed").hover();
  await editor.testRow("count", "failed").getByRole("button", { name: "Debug Test" }).click();
  await debug.failure("+How many eyes has a spider?").waitFor();
  await debug.open();
  await debug.frame("tag_legs").waitFor();
  await editor.screenshot("debugged test");
  await debug.setReply("2");
  await debug.press("Continue");
  await debug.toolbar.waitFor({ state: "hidden" });
  await editor.command("Testing: Focus on Test Explorer View");
  await editor.testRow("count", "failed").waitFor();
  await debug.open();
  assert.equal(model.chats.length, 1);
});

scenario("stopping the session closes its request", async () => {
  await openCount();
  await editor.lens("Debug").click();
  await debug.frame("tag_animal").waitFor();
  await debug.press("Continue");
  const chat = await model.firstChat();
  await debug.stop();
  await eventually(() => assert.ok(chat.isClosed));
});

scenario("the session ends when the server dies", async () => {
  await openCount();
  await editor.lens("Debug").click();
  await debug.frame("tag_animal").waitFor();
  process.kill(Number(readFileSync(sandbox.path("server.pid"), "utf8")), "SIGKILL");
  await editor.notification("stopped unexpectedly").waitFor();
  await debug.toolbar.waitFor({ state: "hidden" });
});

scenario("closing the window ends the run", async () => {
  await editor.command("intently: Restart server");
  await openCount();
  await editor.lens("Debug").click();
  await debug.frame("tag_animal").waitFor();
  await debug.press("Continue");
  const chat = await model.firstChat();
  await editor.page.close({ runBeforeUnload: true });
  await eventually(() => assert.ok(chat.isClosed));
});

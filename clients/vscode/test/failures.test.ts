import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { type OpenChat, ScriptedModel } from "./support/scriptedModel";
import { plain, Workbench } from "./support/workbench";

const ACTIONS = "workspace/.vibe-action/actions";

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;

function pipeline(name: string, step: object, more: object = {}): string {
  const actions = [{ tag: "tag_out", run: "cmd", ...step }];
  return JSON.stringify({ version: "0.0.2", name, about: "A test", ...more, actions }, null, 1);
}

before(async () => {
  sandbox.configure({ provider: "ollama", host: await model.listen(), model: "scripted", parallel: 1 });
  sandbox.write("workspace/fine.ibci", 'print("old output")\n');
  sandbox.write("workspace/shares.ibci", "func share(int n) -> int:\n    return 10 / n\n");
  sandbox.write("workspace/caller.ibci", "from shares import share\nprint(share(0))\n");
  sandbox.write("workspace/package.json", {});
  sandbox.write(`${ACTIONS}/clash.yaml`, pipeline("explain", { action: "echo mine" }));
  const mark = { action: "touch {root}/marked", val: [{ name: "root", data: "query_project_path" }] };
  const api = { input: "query_project_path", output: "dialog" };
  sandbox.write(`${ACTIONS}/mark.yaml`, pipeline("mark", mark, { api }));
  sandbox.write(`${ACTIONS}/own.yaml`, pipeline("own", { action: "echo it ran" }));
  const line = { name: "line", data: "query_raw", each: true };
  const fanOut = { run: "small", action: "{line}", val: [line], reg: "^[A-Z]+$" };
  sandbox.write(
    `${ACTIONS}/capitals.yaml`,
    pipeline("capitals", fanOut, { api: { input: "query_raw", output: "dialog" } }),
  );
  sandbox.write("workspace/fruit.txt", "apple\npear\nplum");
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

async function ask(): Promise<OpenChat> {
  model.chats = [];
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.runPipeline("ask");
  return model.firstChat();
}

const button = (name: string) => editor.webView.getByRole("button", { name, exact: true });
const result = (text: string) => editor.webView.locator("article.done", { hasText: text });

scenario("a pipeline with a starter's name is listed with the reason, and opens", async () => {
  await editor.openFile("notes.txt");
  await editor.command("intently: Run pipeline on selection");
  await editor.quickInput.getByPlaceholder("Pipeline to run").fill("explain");
  await editor.quickInput.getByText("and wins. Rename this one.").click();
  await editor.page.locator(".tab", { hasText: "clash.yaml" }).waitFor();
});

scenario("the approval names the folder, has one way to say no, and Enter does not allow", async () => {
  await editor.openFile("notes.txt");
  await editor.runPipeline("mark");
  const question = plain(await editor.dialog.innerText());
  assert.ok(question.includes(`{root} is ${sandbox.path("workspace")}`), question);
  const buttons = await editor.dialog.locator(".monaco-button").allInnerTexts();
  assert.deepEqual(buttons.sort(), ["Allow", "Cancel", "Read in editor"]);
  await editor.dialog.locator(":focus").waitFor();
  await editor.press("Enter");
  await editor.row("Cancel").waitFor();
  await editor.press("Enter");
  await editor.notification("was not allowed to run").waitFor();
  assert.ok(!existsSync(sandbox.path("workspace/marked")));
});

scenario("a pipeline's own unsaved changes bring no warning", async () => {
  await editor.openFile("own.yaml");
  await editor.press("Control+End", "Enter");
  await editor.lens("Run").click();
  await editor.dialog.getByRole("button", { name: "Allow" }).click();
  await result("it ran").waitFor();
});

scenario("closing a result that is being written stops the model", async () => {
  const chat = await ask();
  chat.say("It is");
  await editor.webView.getByText("It is").waitFor();
  assert.ok(!chat.isClosed);
  await editor.group(1).locator(".tab").click({ button: "middle" });
  await eventually(() => assert.ok(chat.isClosed));
});

scenario("a double click on Insert inserts once", async () => {
  (await ask()).end("Paris");
  await result("Paris").waitFor();
  await editor.focusInWebView(button("Insert"));
  await button("Insert").dblclick();
  await editor.group().locator(".monaco-editor.focused").waitFor();
  await editor.page.keyboard.type("!");
  await eventually(async () => assert.match(await editor.text(), /!/));
  await editor.press("Control+z");
  await editor.waitForText("before\nWhat is the capital of France?Paris\nafter\n");
  assert.equal(await editor.notification("read-only").count(), 0);
});

scenario("a pipeline's results share one tab, which leaves the preview in view", async () => {
  await editor.openFile("own.yaml");
  await editor.command("intently: Open live preview");
  await editor.group(1).locator(".tab").waitFor();
  for (const reply of ["first", "second"]) {
    (await ask()).end(reply);
    await result(reply).waitFor();
  }
  assert.equal(await editor.group(1).locator(".tab").count(), 1);
  assert.deepEqual(await editor.group(2).locator(".tab .label-name").allInnerTexts(), ["ask"]);
  await editor.screenshot("results beside the preview");
  await button("Earlier").click();
  await result("first").waitFor();
  assert.equal(await editor.copiedBy(button("Copy")), "first");
});

scenario("a fan-out that fails midway goes on, and asks only for the missing replies", async () => {
  model.chats = [];
  await editor.openFile("fruit.txt");
  await editor.press("Control+a");
  await editor.runPipeline("capitals");
  (await model.chat(0)).end("APPLE");
  await editor.notification("tag_out: 1 of 3").waitFor();
  (await model.chat(1)).end("I would rather not.");
  const goOn = editor
    .notification("The reply does not match")
    .getByRole("button", { name: "Go on with the kept replies" });
  await goOn.waitFor();
  await editor.screenshot("going on");
  await goOn.click();
  (await model.chat(2)).end("PEAR");
  (await model.chat(3)).end("PLUM");
  await result("APPLE PEAR PLUM").waitFor();
  assert.deepEqual(
    model.chats.map(({ prompt }) => prompt),
    ["apple", "pear", "pear", "plum"],
  );
});

scenario("a failure replaces the old output, links to its line and marks the call", async () => {
  const output = editor.page.locator(".output-view .view-lines");
  await editor.openFile("fine.ibci");
  await editor.command("intently: Run program");
  await output.getByText(/old.output/).waitFor();
  await editor.openFile("caller.ibci");
  await editor.command("intently: Run program");
  await output.getByText(/Division.by.zero/).waitFor();
  assert.doesNotMatch(await output.innerText(), /old.output/);
  await editor.group().locator(".squiggly-warning").waitFor({ state: "attached" });
  await editor.dismiss("Division by zero");
  const link = output.locator(".detected-link", { hasText: "shares.ibci:2" }).first();
  await link.click({ modifiers: ["Control"] });
  await editor.page.locator(".tab.active", { hasText: "shares.ibci" }).waitFor();
  await editor.page.locator(".statusbar").getByText("Ln 2,").waitFor();
});

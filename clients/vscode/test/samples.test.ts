import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const CHAIN = `version: 0.0.2
name: chain
about: Three steps
actions:
  - tag: tag_first
    run: cmd
    action: touch ran.txt
  - tag: tag_second
    run: small
    val: [{name: x, data: tag_first}]
    action: Second {x}
  - tag: tag_third
    run: small
    val: [{name: x, data: tag_second}]
    action: Third {x}
`;
const TWO = `version: 0.0.2
name: two
about: Two steps
actions:
  - tag: tag_word
    run: value
    action: soup
  - tag: tag_ask
    run: small
    val: [{name: x, data: tag_word}]
    action: Praise {x}
`;
const TOPIC = `version: 0.0.2
name: topic
about: One arg
args:
  - name: arg_topic
    input: string
actions:
  - tag: tag_ask
    run: small
    val: [{name: x, data: arg_topic}]
    action: About {x}
`;
const DISH = 'class Dish:\n    str name\nDish dish = Dish("real")\nprint(@~ Cook $dish.name ~)\n';
const FOLDER = "workspace/.vibe-action/actions";

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;

before(async () => {
  sandbox.configure({ provider: "ollama", host: await model.listen(), model: "scripted" });
  sandbox.write(`${FOLDER}/chain.yaml`, CHAIN);
  sandbox.write(`${FOLDER}/two.yaml`, TWO);
  sandbox.write(`${FOLDER}/topic.yaml`, TOPIC);
  sandbox.write("workspace/dish.ibci", DISH);
  sandbox.write(
    "workspace/mail.ibci",
    "# intently: sample-file = mail.txt\nstr s = editor.selection()\nprint(@~ Read $s ~)\n",
  );
  editor = await Workbench.open(await startCodeServer(sandbox));
});

const button = (name: string) => editor.webView.getByRole("button", { name, exact: true });
const messages = (text: string) => editor.webView.locator(".messages", { hasText: text });
const tab = (name: RegExp) => editor.page.locator(".tab", { hasText: name });

function scenario(name: string, file: string, line: number, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    model.chats = [];
    await editor.attempt(name, async () => {
      await editor.openFile(file);
      await editor.goTo(line, 5);
      await editor.group().getByRole("button", { name: "Open live preview" }).click();
      await editor.webView.locator(".messages figure").first().waitFor();
      await steps();
    });
  });
}

/** Changes a sample and presses Run in the same instant, as no pause between the two may be needed. */
async function runWithSample(label: string, text: string): Promise<void> {
  await editor.webView.getByLabel(`Sample for ${label}`).evaluate((field: HTMLTextAreaElement, value) => {
    field.value = value;
    field.dispatchEvent(new Event("input"));
    field.ownerDocument.querySelector<HTMLElement>("header .primary")?.click();
  }, text);
}

scenario("a sample replaces its step, and Run sends the newest one", "chain.yaml", 15, async () => {
  await button("Copy curl").click();
  await editor.dismiss("The copy holds ‹reply of tag_second›");
  await editor.webView.getByLabel("Sample for tag_second").fill("old");
  await editor.webView.getByRole("button", { name: /^tag_first.*not needed/ }).waitFor();
  await editor.clickInWebView(
    editor.webView.getByRole("button", { name: /^tag_second.*replaced by its sample/ }),
  );
  await editor.webView.getByText("It will not be sent").waitFor();
  await runWithSample("tag_second", "new");
  const chat = await model.firstChat();
  assert.equal(chat.prompt, "Third new");
  chat.end("Done.");
  await tab(/^chain(?!\.yaml)/).waitFor();
  assert.equal(model.chats.length, 1);
  assert.ok(!existsSync(sandbox.path("workspace/ran.txt")));
});

scenario("a program runs on the sample of a member", "dish.ibci", 4, async () => {
  await runWithSample("dish.name", "stew");
  const chat = await model.firstChat();
  chat.end("Done.");
  assert.equal(chat.prompt, "Cook stew");
  await messages("Cook stew").waitFor();
});

scenario("a renamed arg keeps its sample", "topic.yaml", 11, async () => {
  await editor.webView.getByLabel("Sample for arg_topic").fill("soup");
  await messages("About soup").waitFor();
  await editor.group().locator(".view-line", { hasText: "input:" }).click();
  await editor.goTo(5, 14);
  await editor.press("F2");
  await editor.page.locator(".rename-box input").fill("arg_dish");
  await editor.press("Enter");
  assert.equal(await editor.webView.getByLabel("Sample for arg_dish").inputValue(), "soup");
});

scenario("a sample file that changes on disk is read again", "mail.ibci", 3, async () => {
  const warning = editor.group().locator(".squiggly-warning");
  await warning.first().waitFor();
  // The editor starts to watch a moment after it is asked to.
  await editor.repeatUntilVisible(messages("Read Dear Ada"), () => {
    sandbox.write("workspace/mail.txt", "Dear Ada");
    return Promise.resolve();
  });
  await warning.first().waitFor({ state: "hidden" });
});

scenario("the timeline marks only the changed step, and follows Run again", "two.yaml", 11, async () => {
  await button("Run").click();
  (await model.firstChat()).end("First reply.");
  await editor.webView.getByText("First reply.").first().waitFor();
  await editor.reset();
  sandbox.write(`${FOLDER}/two.yaml`, TWO.replace("Praise", "Blame"));
  await editor.command("intently: Show last run");
  await editor.webView.locator("summary", { hasText: /tag_ask.*source changed/ }).waitFor();
  assert.equal(await editor.webView.locator(".badge.stale").count(), 1);

  model.chats = [];
  await button("Run again").click();
  (await model.firstChat()).end("Second reply.");
  await tab(/^two/).waitFor();
  await editor.repeatUntilVisible(editor.webView.locator(".timeline", { hasText: "Blame soup" }), () =>
    tab(/^Run of two/).click(),
  );
  await button("Save as test").click();
  await eventually(() =>
    assert.match(readFileSync(sandbox.cases()[0] ?? "", "utf8"), /Blame.*Second reply/s),
  );
});

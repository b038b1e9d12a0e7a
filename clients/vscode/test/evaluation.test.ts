// The grid of an evaluation, with two scripted models. Each test goes on from the last.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { type OpenChat, ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const CLASSIFY = `version: 0.0.2
name: classify
about: Sort a ticket
api:
  input: query_raw
  output: replace
actions:
  - tag: tag_label
    run: small
    val:
      - name: ticket
        data: query_raw
    action: "Bug or idea? {ticket}"
`;
const MARKUP = "<img src=x> <b>idea</b>";
const TICKETS = "id,text,label\n1,It crashes,bug\n2,Add dark mode,idea\n3,Saving fails,bug\n";

const sandbox = new Sandbox();
const [large, small] = [new ScriptedModel(), new ScriptedModel()];
let editor: Workbench;

before(async () => {
  const cluster = [
    { provider: "ollama", host: await large.listen(), model: "large-model", price: { input: 3, output: 15 } },
    { provider: "ollama", host: await small.listen(), model: "small-model" },
  ];
  sandbox.write("home/.vibe-action/config.yaml", { version: "0.0.3", cluster });
  sandbox.write("workspace/.vibe-action/actions/classify.yaml", CLASSIFY);
  sandbox.write("workspace/tickets.csv", TICKETS);
  const many = Array.from({ length: 5000 }, (_, index) => `Ticket ${index + 1},bug\n`);
  sandbox.write("workspace/many.csv", `text,label\n${many.join("")}`);
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, () => editor.attempt(name, steps));
}

const view = () =>
  editor.page.locator("iframe.webview:visible").first().contentFrame().frameLocator("#active-frame");
const button = (name: string) => view().getByRole("button", { name });
const outcomes = () => view().locator(".grid .outcome");

function waitForOutcomes(...expected: string[]): Promise<void> {
  return eventually(async () => assert.deepEqual(await outcomes().allTextContents(), expected));
}

function chatAbout(model: ScriptedModel, ticket: string): Promise<OpenChat> {
  return eventually(
    () =>
      model.chats.find(({ prompt, isClosed }) => prompt.includes(ticket) && !isClosed) ??
      assert.fail(`The model was not asked about "${ticket}".`),
  );
}

/** Answers the model's next request, whichever row it is about. Rows reach a model in no fixed order. */
async function answerNext(model: ScriptedModel, replies: Record<string, string>): Promise<void> {
  const chat = await chatAbout(model, "");
  chat.end(Object.entries(replies).find(([ticket]) => chat.prompt.includes(ticket))?.[1]);
  await eventually(() => assert.ok(chat.isClosed));
}

/** On a slow machine, a question may come so late that it waits behind a notification. */
async function waitForQuestion(prompt: string): Promise<void> {
  const question = editor.quickInput.getByPlaceholder(prompt).filter({ visible: true });
  const answer = editor.notification("has a question.").getByRole("button", { name: "Answer" });
  await question.or(answer).first().waitFor();
  if (await answer.isVisible()) {
    await answer.click();
  }
  await question.waitFor();
}

async function evaluateOn(file: string): Promise<void> {
  await editor.openFile("classify.yaml");
  await editor.lens("Evaluate").click();
  await editor.page.mouse.move(0, 0);
  await waitForQuestion("Which file holds the examples?");
  await editor.row(file).click();
  for (const prompt of ["holds the query?", "holds the expected result?", "Which models?"]) {
    await waitForQuestion(prompt);
    await editor.row(prompt === "Which models?" ? "small-model" : "label").waitFor();
    await editor.press("Enter");
  }
}

const RIGHT = { crashes: "bug", dark: "idea", Saving: "bug" };
const PARTLY_RIGHT = { ...RIGHT, Saving: MARKUP };

scenario("the lens asks, and the grid fills as replies arrive, without taking the focus", async () => {
  await evaluateOn("tickets.csv");
  await waitForOutcomes(...Array<string>(6).fill("not run"));
  for (let row = 0; row < 3; row++) {
    await answerNext(large, RIGHT);
    await view()
      .getByText(`${row + 1} of 6 runs`)
      .waitFor();
  }
  await waitForOutcomes("✓ right bug", "not run", "✓ right idea", "not run", "✓ right bug", "not run");
  await view().getByRole("row", { name: "Passed 3/3 -" }).waitFor();
  await editor.group().locator(".monaco-editor.focused").waitFor();
  await editor.screenshot("evaluation running");
});

scenario("Cancel ends the open request, and Go on asks only for what is missing", async () => {
  const open = await chatAbout(small, "");
  await button("Cancel").click();
  await view().getByText("Stopped · 3 of 6 runs").waitFor();
  await eventually(() => assert.ok(open.isClosed));
  await button("Go on").click();
  for (let row = 0; row < 3; row++) {
    await answerNext(small, PARTLY_RIGHT);
  }
  await view().getByText("Finished · 6 of 6 runs").waitFor();
  await view().getByRole("row", { name: "Rate 100% 67%" }).waitFor();
  await view().getByText("chance may explain any difference").waitFor();
  assert.equal(large.chats.length, 3);
  await editor.screenshot("evaluation finished");
});

scenario("the keyboard filters to failures and opens a cell's trace, and markup stays text", async () => {
  await editor.focusInWebView(button("Failures"));
  await editor.press("Enter");
  await waitForOutcomes("✓ right bug", `✗ wrong ${MARKUP}`);
  assert.equal(await view().locator("img, b").count(), 0);
  await editor.press("Tab", "Tab", "ArrowRight", "Enter");
  await editor.webView.locator(".timeline pre", { hasText: "Bug or idea? Saving fails" }).waitFor();
  await editor.webView.locator(".reply", { hasText: MARKUP }).waitFor();
  await editor.screenshot("evaluation with a trace");
  await editor.press("ArrowLeft", "Enter");
  await editor.webView.locator(".footer", { hasText: "large-model" }).waitFor();
});

scenario("thousands of rows come in pages, and closing the grid cancels the run", async () => {
  await editor.reset();
  await evaluateOn("many.csv");
  await view().getByText("1 to 100 of 5,000").waitFor();
  await button("Next").click();
  await view().getByText("Ticket 200", { exact: true }).waitFor();
  assert.equal(await outcomes().count(), 200);
  const open = await chatAbout(large, "Ticket");
  await editor.screenshot("evaluation of many rows");
  await editor.reset();
  await eventually(() => assert.ok(open.isClosed));
});

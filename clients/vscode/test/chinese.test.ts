// VS Code with the display language zh-cn. The server's own tests check its wording, so here it only has to be Chinese.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { DebugView } from "./support/debugView";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const CHINESE = /\p{Script=Han}/u;

const sandbox = new Sandbox();
const model = new ScriptedModel();
let editor: Workbench;

before(async () => {
  sandbox.configure({ provider: "ollama", host: await model.listen(), model: "scripted", num_ctx: 1024 });
  sandbox.write(
    "workspace/除法.ibci",
    "func share(int n) -> int:\n    return 10 / n\nprint(share(1))\nprint(share(0))\n",
  );
  sandbox.write("workspace/问题.csv", "text,label\n一加一是几,二\n");
  editor = await Workbench.open(await startCodeServer(sandbox, { language: "zh-cn" }));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

const button = (name: string) => editor.webView.getByRole("button", { name, exact: true });

/** On a slow machine, a question may come so late that it waits behind a notification. */
async function waitForQuestionWith(option: string): Promise<void> {
  const row = editor.row(option).filter({ visible: true });
  const answer = editor.notification(CHINESE).getByRole("button", { name: "回答" });
  await row.or(answer).first().waitFor();
  if (await answer.isVisible()) {
    await answer.click();
  }
  await row.waitFor();
}

scenario("a diagnostic is in Chinese, and still has its quick fix", async () => {
  await editor.openFile("misspelt.yaml");
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  await editor.status("服务器已就绪").waitFor();
  await editor.press("F8");
  const message = editor.group().locator(".marker-widget .message", { hasText: "“uper”" });
  assert.match(await message.innerText(), CHINESE);
  const fix = editor.page.locator(".action-widget .monaco-list-row", { hasText: "“upper”" });
  await editor.repeatUntilVisible(fix, () => editor.press("Control+."));
  assert.match(await fix.innerText(), CHINESE);
  await editor.screenshot("chinese diagnostic");
  await editor.press("Enter");
  await editor.group().locator(".squiggly-error").waitFor({ state: "detached" });
});

scenario("the docs in hover and completion are in Chinese", async () => {
  await editor.openFile("misspelt.yaml");
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  await editor.goTo(10, 17);
  await editor.press("Control+k", "Control+i");
  await editor.page.locator(".monaco-hover", { hasText: CHINESE }).waitFor();
  await editor.screenshot("chinese hover");
  await editor.press("Escape", "End", "ArrowLeft", "Backspace", "Backspace");
  const docs = editor.page.locator(".suggest-details", { hasText: CHINESE });
  await editor.repeatUntilVisible(docs, () => editor.press("Control+Space"));
  await editor.screenshot("chinese completion");
});

scenario("a command's title, the lenses and the live preview are in Chinese", async () => {
  await editor.openFile("release-note.yaml");
  await editor.lens("预览").waitFor();
  await editor.goTo(21, 1);
  await editor.command("intently: 打开实时预览");
  await editor.page.locator(".tab", { hasText: "实时预览" }).waitFor();
  await button("复制文本").waitFor();
  await editor.webView.getByText(/约 \d+ 个 token（不含待定值）.*上下文窗口 1,024/).waitFor();
  assert.equal(await editor.webView.locator("html").getAttribute("lang"), "zh-cn");
  await editor.screenshot("chinese preview");
});

scenario("the picker, a result, the side bar and the timeline are in Chinese", async () => {
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.command("intently: 对选区运行流水线");
  await editor.quickInput.getByPlaceholder("要运行的流水线").waitFor();
  await editor.row("ask").getByText("我的 · 显示结果").waitFor();
  await editor.screenshot("chinese picker");
  await editor.row("ask").click();
  (await model.firstChat()).end("是巴黎。");
  await editor.webView.locator("article.done", { hasText: "是巴黎。" }).waitFor();
  await button("替换选区").waitFor();
  await editor.screenshot("chinese result");
  await editor.page.locator(".activitybar").getByRole("tab", { name: "intently" }).click();
  await editor.treeRow(/^ask · 成功/).click();
  await button("保存为测试").waitFor();
  await editor.webView.getByText("输入 40 个 token · 输出 7 个").waitFor();
  await editor.screenshot("chinese timeline");
});

scenario("a failed run's button works, and its output links to the source", async () => {
  await editor.openFile("除法.ibci");
  await editor.lens("运行").waitFor();
  await editor.command("intently: 运行程序");
  const showTrace = editor.notification(CHINESE).getByRole("button", { name: "查看运行记录" });
  await showTrace.waitFor();
  await editor.page.locator(".panel .detected-link", { hasText: "除法.ibci" }).first().waitFor();
  await editor.screenshot("chinese failed run");
  await showTrace.click();
  assert.match(await editor.webView.locator("figure.failed pre").innerText(), CHINESE);
  await editor.screenshot("chinese failed timeline");
  await editor.command("View: Toggle Panel Visibility");
});

scenario("the grid of an evaluation is in Chinese", async () => {
  await editor.openFile("release-note.yaml");
  await editor.lens("评测").click();
  await editor.page.mouse.move(0, 0);
  await waitForQuestionWith("问题.csv");
  await editor.row("问题.csv").click();
  for (const focused of ["text", "label"]) {
    await waitForQuestionWith("label");
    await editor.quickInput.locator(".monaco-list-row.focused", { hasText: focused }).waitFor();
    await editor.press("Enter");
  }
  (await model.firstChat()).end("二");
  await editor.webView.getByText("已完成 · 1/1 次运行").waitFor();
  assert.equal(await editor.webView.locator(".grid .outcome").innerText(), "✓ 正确\n二");
  await editor.screenshot("chinese evaluation");
});

scenario("the debugger stops at a call, and takes a reply", async () => {
  const debug = new DebugView(editor);
  sandbox.write("workspace/greet.ibci", "str line = @~ 打个招呼 ~\nprint(line)\n");
  await editor.openFile("greet.ibci");
  await editor.lens("调试").click();
  await editor.page.locator(".debug-call-stack .stack-frame").first().waitFor();
  await debug.filter("模型调用").check();
  await editor.press("F5");
  await debug.press("编辑回复");
  await editor.page.locator('.monaco-editor.focused[data-uri^="intently-reply"]').waitFor();
  await editor.page.keyboard.insertText("你好");
  const goOn = editor.page.locator(".codelens-decoration a", { hasText: "用此回复继续" });
  await goOn.waitFor();
  await editor.screenshot("chinese debugger");
  await goOn.click();
  await editor.page.locator(".repl").getByText("你好", { exact: true }).waitFor();
  await debug.toolbar.waitFor({ state: "hidden" });
  await editor.command("View: Toggle Panel Visibility");
});

scenario("the settings and the walkthrough are in Chinese", async () => {
  // A narrow walkthrough leaves out its pages.
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.command("Preferences: Open Settings (UI)");
  await editor.page.locator(".settings-header .monaco-editor.focused").waitFor();
  await editor.page.keyboard.insertText("@ext:intently.intently");
  await editor.page.getByText("流水线替换选区之前，先显示差异供你确认。").waitFor();
  await editor.screenshot("chinese settings");
  await editor.command("Welcome: Open Walkthrough...");
  await editor.row("intently 入门").click();
  await editor.page.locator(".getting-started-step", { hasText: "编写自己的流水线" }).click();
  await editor.webView.getByText("预览不调用模型").waitFor();
  await editor.screenshot("chinese walkthrough");
});

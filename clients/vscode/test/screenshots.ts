// Takes the pictures in docs/images. It runs as a test file so that it can use the suite's clean-up.
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { DebugView } from "./support/debugView";
import { startOllama } from "./support/ollama";
import { Sandbox } from "./support/sandbox";
import { Workbench } from "./support/workbench";

const WINDOW = { width: 1280, height: 720 };

const sandbox = new Sandbox();
let editor: Workbench;

before(async () => {
  const { url, model } = await startOllama("smollm2-135m");
  sandbox.configure({
    provider: "ollama",
    host: url,
    model,
    temperature: 0,
    num_ctx: 1024,
    num_predict: 256,
  });
  sandbox.remove("home/.vibe-action/actions/append-to-clipboard.yaml");
  sandbox.remove("workspace/.vibe-action/actions/misspelt.yaml");
  sandbox.write("workspace/.vscode/settings.json", {
    "breadcrumbs.enabled": false,
    "editor.lightbulb.enabled": "off",
    "editor.scrollBeyondLastLine": false,
    "editor.stickyScroll.enabled": false,
    "editor.wordWrap": "on",
  });
  editor = await Workbench.open(await startCodeServer(sandbox));
  await editor.page.setViewportSize(WINDOW);
  await editor.useTheme("dark");
  await editor.command("View: Toggle Primary Side Bar Visibility");
});

function picture(name: string, arrange: () => Promise<unknown>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.page.mouse.move(0, 0);
      await arrange();
      await editor.page.screenshot({ path: `../../docs/images/${name}.png` });
    });
  });
}

async function openPreview(file: string, line: number, expected: string): Promise<void> {
  await editor.openFile(file);
  await editor.lens("Preview").waitFor();
  await editor.goTo(line, 1);
  await editor.press("End");
  await editor.command("intently: Open live preview");
  await editor.page.mouse.move(0, 0);
  await editor.webView.locator(".messages", { hasText: expected }).waitFor();
  await editor.group().locator(".view-line", { hasText: "tokens" }).first().waitFor();
}

picture("hover", async () => {
  await editor.openFile("release-note.yaml");
  await editor.lens("Preview").waitFor();
  await editor.hover("tag_note", "Write");
});

picture("preview", () => openPreview("release-note.yaml", 21, "‹selection›"));

picture("preview-ibci", () => openPreview("menu.ibci", 20, "What does soup cost"));

picture("trace", async () => {
  await editor.openSideBar();
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.runPipeline("ask");
  await editor.webView.locator("article.done").waitFor();
  await editor.reset();
  await editor.treeRow(/^ask:/).click();
  await editor.lens("Preview").waitFor();
  await editor.treeRow(/^ask · ok/).click();
  await editor.page.mouse.move(0, 0);
  await editor.webView.locator("figure.reply").waitFor();
  await editor.lens("Preview").waitFor();
});

picture("debugger", async () => {
  const debug = new DebugView(editor);
  await editor.openFile("release-note.yaml");
  await editor.lens("Set a sample").click();
  await editor.quickInput.locator("input[type=text]").fill("Cache the thumbnails");
  await editor.press("Enter");
  await editor.lens("Set a sample").waitFor({ state: "hidden" });
  await editor.command("intently: Open live preview");
  await editor.lens("Debug").click();
  await debug.frame("tag_audience").waitFor();
  await debug.filter("Model calls").check();
  await editor.command("View: Toggle Panel Visibility");
  await editor.page.getByRole("button", { name: "Watch Section" }).click();
  await editor.page.mouse.move(0, 0);
  await editor.press("F5");
  await debug.variable("user", "thumbnails").waitFor();
  await editor.webView.getByText("The debugger has stopped at this call").waitFor();
});

import type { Locator } from "playwright-core";
import type { Workbench } from "./workbench";

/** Controls VS Code's debug toolbar and its Run and Debug view. */
export class DebugView {
  constructor(private readonly editor: Workbench) {}

  get toolbar(): Locator {
    return this.editor.page.locator(".debug-toolbar");
  }

  button(name: string): Locator {
    return this.toolbar.getByRole("button", { name });
  }

  press(name: string): Promise<void> {
    return this.button(name).click();
  }

  async open(): Promise<void> {
    await this.editor.page.locator(".activitybar").getByRole("tab", { name: "Run and Debug" }).click();
  }

  async stop(): Promise<void> {
    if (await this.toolbar.isVisible()) {
      await this.press("Stop");
      await this.toolbar.waitFor({ state: "hidden" });
    }
  }

  frame(name: string): Locator {
    return this.editor.page.locator(".debug-call-stack .stack-frame", { hasText: name }).first();
  }

  variable(name: string, value = ""): Locator {
    const has = this.editor.page.locator(".name", { hasText: new RegExp(`^${name}\\b`) });
    return this.editor.page.locator(".debug-variables .expression", { has, hasText: value }).first();
  }

  filter(label: string): Locator {
    return this.editor.page
      .locator(".debug-breakpoints .monaco-list-row", { hasText: label })
      .getByRole("checkbox");
  }

  failure(text: string): Locator {
    return this.editor.page.locator(".exception-widget", { hasText: text });
  }

  async setReply(text: string): Promise<void> {
    const input = this.editor.page.locator(".debug-variables input");
    await this.editor.repeatUntilVisible(input, () => this.variable("reply").dblclick());
    await input.fill(text);
    await this.editor.press("Enter");
    await this.variable("reply", text).waitFor();
  }

  async editReply(text: string): Promise<void> {
    await this.press("Edit the reply");
    await this.editor.page.locator('.monaco-editor.focused[data-uri^="intently-reply"]').waitFor();
    await this.editor.page.keyboard.type(text);
  }
}

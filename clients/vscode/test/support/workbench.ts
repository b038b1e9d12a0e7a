import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import { atEnd } from "./cleanup";
import { eventually, PATIENCE_MILLISECONDS } from "./eventually";
import { onPath } from "./programs";

const BROWSER_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const RETRY_MILLISECONDS = 3000;
/** VS Code drops the fourth notification within this time, and a fast test can raise that many. */
const TOAST_LIMIT_MILLISECONDS = 800;
/** VS Code's script in a web view checks this often whether the view has the focus. */
const FOCUS_POLL_MILLISECONDS = 250;

/** Monaco draws spaces as U+00A0. */
export function plain(text: string): string {
  return text.replaceAll("\u00a0", " ");
}

/** Controls VS Code's window as a user would. */
export class Workbench {
  private constructor(readonly page: Page) {}

  static async open(url: string): Promise<Workbench> {
    const browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: BROWSER_FLAGS,
      handleSIGINT: false,
    });
    atEnd(() => browser.close());
    const page = await browser.newPage({
      viewport: { width: 1280, height: 860 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    await page.goto(url);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Workbench(page);
  }

  async close(): Promise<void> {
    await this.page.context().browser()?.close();
  }

  /** The visible web view. */
  get webView(): FrameLocator {
    return this.page.locator("iframe.webview:visible").last().contentFrame().frameLocator("#active-frame");
  }

  /**
   * Focuses a web view's control that passes the focus on to an editor. VS Code learns late that a web view has
   * the focus, and would then make the view active again. Our timer runs in the view's own queue, so it ends
   * after VS Code's check on a slow machine too.
   */
  async focusInWebView(control: Locator): Promise<void> {
    await control.focus();
    await control.evaluate(
      (_, delay) => new Promise((resolve) => setTimeout(resolve, delay)),
      2 * FOCUS_POLL_MILLISECONDS,
    );
  }

  async clickInWebView(control: Locator): Promise<void> {
    await this.focusInWebView(control);
    await control.click();
  }

  /** The status item, while its tooltip is this. */
  status(tooltip: string): Locator {
    return this.page.locator(".statusbar").getByRole("button", { name: `intently: ${tooltip}` });
  }

  async openSideBar(): Promise<void> {
    await this.repeatUntilVisible(this.page.locator(".sidebar").getByText("Recent runs"), () =>
      this.command("intently: Focus on Pipelines View"),
    );
  }

  /** Finds rows by their accessible name. */
  treeRows(name: RegExp): Locator {
    return this.page.locator(".sidebar").getByRole("treeitem", { name });
  }

  treeRow(name: RegExp): Locator {
    return this.treeRows(name).first();
  }

  testRow(name: string, state: "unset" | "passed" | "failed"): Locator {
    const icon = this.page.locator(`.codicon-testing-${state}-icon`);
    return this.page.locator(".test-explorer .monaco-list-row", { hasText: name, has: icon }).first();
  }

  async runAllTests(): Promise<void> {
    await this.command("Testing: Focus on Test Explorer View");
    await this.page.locator(".test-explorer .monaco-list-row").first().waitFor();
    await this.command("Test: Run All Tests");
  }

  /** Chooses a menu item. A menu ignores clicks just after it opens. */
  async chooseFromMenu(name: string): Promise<void> {
    await this.page.getByRole("menuitem", { name }).hover();
    await this.press("Enter");
  }

  async hover(word: string, expected: string): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover").filter({ hasText: expected });
    await this.repeatUntilVisible(hover, async () => {
      await this.page.mouse.move(0, 0);
      await this.group().locator(".view-line").getByText(word).hover();
    });
    return hover;
  }

  async copiedBy(button: Locator): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await button.click();
    return eventually(async () => (await this.clipboard()) || assert.fail("Nothing was copied."));
  }

  /** Groups count from the left. */
  group(index = 0): Locator {
    return this.page.locator(".editor-group-container").nth(index);
  }

  get dialog(): Locator {
    return this.page.locator(".monaco-dialog-box");
  }

  /** On a slow machine, a run's question may come so late that it waits behind a notification. */
  async waitForDialog(): Promise<void> {
    const answer = this.notification("has a question.").getByRole("button", { name: "Answer" });
    await this.dialog.or(answer).waitFor();
    if (await answer.isVisible()) {
      await answer.click();
    }
    await this.dialog.waitFor();
  }

  get quickInput(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  row(label: string): Locator {
    const exactLabel = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.quickInput.locator(".monaco-list-row").filter({ has: exactLabel }).first();
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast").filter({ hasText: text });
  }

  async dismiss(text: string): Promise<void> {
    await this.command("Notifications: Clear All Notifications");
    await this.notification(text).waitFor({ state: "detached" });
    await this.page.waitForTimeout(TOAST_LIMIT_MILLISECONDS);
  }

  lens(title: string): Locator {
    return this.group().locator(".codelens-decoration a").getByText(title, { exact: true }).first();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.press("Control+g");
    await this.quickInput.locator("input[type=text]").fill(`:${line}:${column}`);
    await this.press("Enter");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /**
   * Repeats the attempt until the target shows. VS Code does not signal when an extension has registered
   * something.
   */
  async repeatUntilVisible(target: Locator, attempt: () => Promise<void>): Promise<void> {
    await eventually(async () => {
      await attempt();
      await target.waitFor({ timeout: RETRY_MILLISECONDS });
    });
  }

  /**
   * Opens an entry of the quick list. It retries, because an editor that is still opening takes the focus and
   * closes the list.
   */
  private async quickOpen(query: string, label: string): Promise<void> {
    await eventually(async () => {
      // A row under the resting pointer gets a tooltip, which would take the click.
      await this.page.mouse.move(0, 0);
      // An open list does not learn of new commands.
      if (await this.quickInput.isVisible()) {
        await this.press("Escape");
      }
      await this.press("F1");
      await this.quickInput.locator("input[type=text]").fill(query, { timeout: RETRY_MILLISECONDS });
      await this.row(label).click({ timeout: RETRY_MILLISECONDS });
    });
  }

  command(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, name);
    const opened = `.monaco-editor.focused[data-uri$="/${encodeURIComponent(name)}"]`;
    await this.group().locator(`${opened} .view-line`).first().waitFor();
  }

  async pick(label: string): Promise<void> {
    await this.page.mouse.move(0, 0);
    await this.quickInput.getByPlaceholder("Pipeline to run").fill(label);
    await this.row(label).click();
  }

  async runPipeline(name: string): Promise<void> {
    await this.command("intently: Run pipeline on selection");
    await this.pick(name);
  }

  async chooseFromLightBulb(title: string, keysThatSelect: string[]): Promise<void> {
    const bulb = this.group().locator(
      "[class*=codicon-light]:visible, [class*=codicon-gutter-lightbulb]:visible",
    );
    const action = this.page.locator(".action-widget .monaco-list-row").filter({ hasText: title });
    await this.repeatUntilVisible(action, async () => {
      await this.press("Escape", ...keysThatSelect);
      await bulb.first().click({ timeout: RETRY_MILLISECONDS });
    });
    await this.screenshot(`light bulb ${title}`);
    // The menu ignores the pointer until it has moved.
    const box = await action.boundingBox();
    assert.ok(box);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
    await action.click();
  }

  /** The lines in view, with each wrapped piece as a line. */
  async text(group = 0, { withHints } = { withHints: false }): Promise<string> {
    const lines = await this.group(group)
      .locator(".view-line")
      .evaluateAll(
        (all: HTMLElement[], spans) =>
          all
            .sort((a, b) => a.offsetTop - b.offsetTop)
            .map((line) => Array.from(line.querySelectorAll(spans), (span) => span.textContent).join("")),
        withHints ? "span > span" : "span > span:not([class*=dyn-rule])",
      );
    return plain(lines.join("\n"));
  }

  waitForText(expected: string, group = 0): Promise<void> {
    return eventually(async () => assert.equal(await this.text(group), expected));
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Closes everything that a test has left open, without saving. */
  async reset(): Promise<void> {
    await this.press("Escape", "Escape");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count = await tabs.count(); count > 0; count--) {
      await this.command("View: Revert and Close Editor");
      await eventually(async () => assert.ok((await tabs.count()) < count));
    }
    if (await this.page.locator(".notification-toast").count()) {
      await this.command("Notifications: Clear All Notifications");
    }
  }

  async useTheme(colorScheme: "dark" | "light"): Promise<void> {
    await this.page.emulateMedia({ colorScheme });
    await this.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
  }

  /** Saves the window in both themes, if INTENTLY_E2E_SCREENSHOTS names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.INTENTLY_E2E_SCREENSHOTS;
    if (folder) {
      for (const colorScheme of ["dark", "light"] as const) {
        await this.useTheme(colorScheme);
        if (await this.page.locator("iframe.webview:visible").count()) {
          await this.webView.locator(`body.vscode-${colorScheme}`).waitFor();
        }
        await this.page.screenshot({
          path: join(folder, `${name.replaceAll(/\W+/g, "-")}-${colorScheme}.png`),
        });
      }
    }
  }

  /** Runs the steps. A failure reports what was on the screen, because a timeout alone explains nothing. */
  async attempt(name: string, steps: () => Promise<void>): Promise<void> {
    await this.page.waitForTimeout(TOAST_LIMIT_MILLISECONDS);
    try {
      await steps();
    } catch (error) {
      console.error(`On the screen when "${name}" failed:\n${await this.page.locator("body").innerText()}`);
      await this.screenshot(`failed ${name}`);
      throw error;
    }
  }
}

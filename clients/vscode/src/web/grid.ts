import { l10n } from "vscode";
import type { EvaluationCell, EvaluationRow } from "../protocol";
import { numeral } from "../wording";
import { element } from "./dom";

const MARKS = { right: l10n.t("✓ right"), wrong: l10n.t("✗ wrong"), failed: l10n.t("! failed") };
/** The row's number, its input and its expected value come before the results. */
const LEADING_COLUMNS = 3;
const ROWS_IN_A_JUMP = 10;

function text(content: string): HTMLElement {
  return element("span", { className: "text", title: content }, content);
}

function drawCell(place: HTMLElement, cell: EvaluationCell | null): void {
  const className = `outcome ${cell?.verdict ?? "waiting"}`;
  if (place.className !== className) {
    place.className = className;
    place.replaceChildren(
      element("span", { className: "verdict" }, cell ? MARKS[cell.verdict] : l10n.t("not run")),
      ...(cell ? [" ", text(cell.text)] : []),
    );
  }
}

/**
 * The rows against the models. It is one stop for the Tab key, and the arrow keys move within it. A row stays in
 * the page while replies arrive, so that the focus, a selection and a click are not interrupted.
 */
export class Grid {
  private readonly head = element("tr", {});
  private readonly body = element("tbody", {});
  private readonly lines = new Map<number, HTMLTableRowElement>();
  private current: HTMLTableCellElement | undefined;
  readonly table = element(
    "table",
    { className: "grid", role: "grid", ariaLabel: l10n.t("Results. Enter opens a result's trace.") },
    element("thead", {}, this.head),
    this.body,
  );

  constructor(private readonly onOpen: (row: number, column: number) => void) {
    // A trace opens beside the grid and makes it narrower, which could hide the cell that was opened.
    window.addEventListener("resize", () => {
      this.body.querySelector(":focus")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }

  draw(columns: string[], rows: EvaluationRow[]): void {
    if (!this.head.cells.length) {
      const titles = [l10n.t("Row"), l10n.t("Input"), l10n.t("Expected"), ...columns];
      this.head.append(...titles.map((title) => element("th", { scope: "col" }, title)));
      this.table.style.minWidth = `${titles.length * 6}em`;
    }
    const hadFocus = document.hasFocus() && this.body.contains(document.activeElement);
    const wanted = new Set(rows.map(({ row }) => row));
    for (const [row, line] of this.lines) {
      if (!wanted.has(row)) {
        line.remove();
        this.lines.delete(row);
      }
    }
    rows.forEach((row, index) => {
      let line = this.lines.get(row.row);
      if (!line) {
        this.lines.set(row.row, (line = this.lineOf(row)));
        this.body.insertBefore(line, this.body.rows[index] ?? null);
      }
      [...line.cells].slice(LEADING_COLUMNS).forEach((place, at) => drawCell(place, row.cells[at] ?? null));
    });
    if (!this.current?.isConnected) {
      this.makeCurrent(this.body.rows[0]?.cells[this.current?.cellIndex ?? LEADING_COLUMNS]);
      if (hadFocus) {
        this.current?.focus();
      }
    }
  }

  private lineOf({ row, input, expected, cells }: EvaluationRow): HTMLTableRowElement {
    const line = element(
      "tr",
      {},
      element("th", { scope: "row", className: "muted" }, numeral(row + 1)),
      element("td", {}, text(input)),
      element("td", {}, text(expected)),
      ...cells.map((_, column) => element("td", { onclick: () => this.onOpen(row, column) })),
    );
    for (const cell of line.cells) {
      cell.tabIndex = -1;
      cell.onfocus = () => this.makeCurrent(cell);
      cell.onkeydown = (event) => this.handleKey(event, line, cell);
    }
    return line;
  }

  private makeCurrent(cell: HTMLTableCellElement | undefined): void {
    if (cell) {
      this.current?.setAttribute("tabindex", "-1");
      this.current = cell;
      cell.tabIndex = 0;
    }
  }

  private handleKey(event: KeyboardEvent, line: HTMLTableRowElement, cell: HTMLTableCellElement): void {
    const [row, column] = [line.sectionRowIndex, cell.cellIndex];
    const [lastRow, lastColumn] = [this.body.rows.length - 1, line.cells.length - 1];
    const targets: Record<string, [number, number] | undefined> = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [Math.max(row - ROWS_IN_A_JUMP, 0), column],
      PageDown: [Math.min(row + ROWS_IN_A_JUMP, lastRow), column],
      Home: [row, 0],
      End: [row, lastColumn],
    };
    const target = targets[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (target) {
      event.preventDefault();
      this.body.rows[target[0]]?.cells[target[1]]?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      cell.click();
    }
  }
}

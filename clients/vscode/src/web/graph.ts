import { l10n } from "vscode";
import type { Step } from "../protocol";
import { element } from "./dom";

const ROW = 24;
const DOT_RADIUS = 4;
const GUTTER = 52;
const DOT_X = GUTTER - 10;
const BEND = { least: 6, perRow: 10, most: 52 };
const SKIPS = { sample: l10n.t("replaced by its sample"), unneeded: l10n.t("not needed") };

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  return made;
}

const middleOf = (row: number) => row * ROW + ROW / 2;

function arc(from: number, to: number, isCurrent: boolean): SVGElement {
  const x = DOT_X - Math.min(BEND.least + Math.abs(to - from) * BEND.perRow, BEND.most);
  const [top, bottom] = [middleOf(from), middleOf(to)];
  return shape("path", {
    d: `M ${DOT_X} ${top} C ${x} ${top}, ${x} ${bottom}, ${DOT_X} ${bottom}`,
    class: isCurrent ? "current" : "",
  });
}

function row(step: Step, onChoose: (step: Step) => void): HTMLElement {
  const made = element(
    "button",
    { onclick: () => onChoose(step), ariaCurrent: step.isCurrent ? "step" : null },
    element("span", { className: "name" }, step.name),
    element("span", { className: "badge" }, step.run),
    step.skip && element("span", { className: "badge skipped" }, SKIPS[step.skip]),
    step.reads.length > 0 &&
      element("span", { className: "muted" }, l10n.t("reads {names}", { names: step.reads.join(", ") })),
  );
  made.style.height = `${ROW}px`;
  made.style.paddingLeft = `${GUTTER}px`;
  return made;
}

/** The steps in run order, one a row, with an arc from each to those that read it. */
export function graph(steps: Step[], onChoose: (step: Step) => void): Element[] {
  const rows = new Map(steps.map(({ name }, index) => [name, index]));
  const drawing = shape("svg", { width: GUTTER, height: steps.length * ROW, "aria-hidden": "true" });
  steps.forEach(({ reads, isCurrent }, to) =>
    drawing.append(...reads.flatMap((name) => rows.get(name) ?? []).map((from) => arc(from, to, isCurrent))),
  );
  steps.forEach(({ isCurrent }, index) =>
    drawing.append(
      shape("circle", { cx: DOT_X, cy: middleOf(index), r: DOT_RADIUS, class: isCurrent ? "current" : "" }),
    ),
  );
  return [drawing, ...steps.map((step) => row(step, onChoose))];
}

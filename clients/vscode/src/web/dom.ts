import { splitAtCode } from "../plainText";

type Child = Node | string | false | null | undefined;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== null && child !== undefined);
}

/** Creates an element. Strings become text nodes, so they can never be read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/** Draws one of the server's messages, with its names as code. */
export function withCode(message: string): Child[] {
  return splitAtCode(message).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { onclick, className }, label);
}

/** Replaces the children, and keeps the keyboard focus at the same place. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const stops = () => [...parent.querySelectorAll<HTMLElement>("button, summary, [tabindex]")];
  const place = document.hasFocus() ? stops().findIndex((stop) => stop === document.activeElement) : -1;
  parent.replaceChildren(...present(children));
  stops()[place]?.focus({ preventScroll: true });
}

/** A piece of text under its caption. */
export function block(caption: string, ...text: Child[]): HTMLElement {
  return element("figure", {}, element("figcaption", {}, caption), element("pre", {}, ...text));
}

/**
 * Creates a bar. `start` and `length` are fractions of the whole width. The page's security policy forbids style
 * attributes, but allows setting `style` from a script.
 */
export function bar(className: string, start: number, length: number): HTMLElement {
  const made = element("span", { className });
  made.style.left = `${Math.min(start, 1) * 100}%`;
  made.style.width = `${Math.max(Math.min(length, 1 - start), 0) * 100}%`;
  return made;
}

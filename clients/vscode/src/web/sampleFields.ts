import { l10n } from "vscode";
import type { Sample } from "../protocol";
import { element } from "./dom";

type OnChange = (uri: string, name: string, text: string) => void;

/** The input fields for samples. They survive a redraw, because the user may be typing when an update arrives. */
export class SampleFields {
  readonly view = element("section", { className: "samples" });
  private fields: HTMLTextAreaElement[] = [];
  private layout = "";

  constructor(private readonly onChange: OnChange) {}

  draw(uri: string, samples: Sample[]): void {
    const layout = JSON.stringify([uri, samples.map(({ name, label }) => [name, label])]);
    if (layout !== this.layout) {
      this.layout = layout;
      this.fields = samples.map(({ name }) => this.field(uri, name));
      this.view.replaceChildren(
        ...samples.map(({ label }, index) =>
          element(
            "label",
            {},
            element("span", {}, l10n.t("Sample for {label}", { label })),
            this.fields[index],
          ),
        ),
      );
    }
    this.fields.forEach((field, index) => {
      const isInUse = document.hasFocus() && field === document.activeElement;
      if (!isInUse) {
        field.value = samples[index]?.text ?? "";
      }
    });
  }

  private field(uri: string, name: string): HTMLTextAreaElement {
    const field = element("textarea", {
      rows: 1,
      spellcheck: false,
      placeholder: l10n.t("Type a value to fill the hole"),
    });
    // Each change is sent at once, because a run may start right after it.
    field.oninput = () => this.onChange(uri, name, field.value);
    return field;
  }
}

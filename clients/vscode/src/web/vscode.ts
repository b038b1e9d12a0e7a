// A page cannot load VS Code's API, so the build gives it this module for `vscode`. It has only what translation needs.
const { lang, dataset } = document.documentElement;
const bundle = JSON.parse(decodeURIComponent(dataset.bundle ?? "null")) as Record<string, string> | null;

export const env = { language: lang };

export const l10n = {
  bundle: bundle ?? undefined,
  t(message: string, values: Record<string, string | number> = {}): string {
    const text = bundle?.[message] ?? message;
    return text.replaceAll(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
  },
};

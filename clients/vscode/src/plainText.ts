// VS Code reads markup in some strings, and our strings may come from an untrusted file.

/** Escapes `$(name)`, which quick picks and the status bar would draw as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Escapes `[text](command:…)`, which a notification would turn into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

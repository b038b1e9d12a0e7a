// VS Code reads markup in some strings, and our strings may come from an untrusted file.

/** Escapes `$(name)`, which quick picks and the status bar would draw as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Escapes `[text](command:…)`, which a notification would turn into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/**
 * Splits one of the server's messages at the names that it puts in backticks, which get the odd indexes. Later lines
 * stay as they are, because they may be a command or its output.
 */
export function splitAtCode(message: string): string[] {
  return message.split(/(?<!`)`(?<!\n[^]*)([^`\n]+)`(?!`)/);
}

/** Puts a message's names in quotes, for the places where VS Code draws no Markdown. */
export function withQuotes(message: string): string {
  return splitAtCode(message)
    .map((part, index) => (index % 2 ? `“${part}”` : part))
    .join("");
}

// VS Code reads markup in some strings, and our strings may come from an untrusted file.

/** Escapes `$(name)`, which quick picks and the status bar would draw as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Escapes `[text](command:…)`, which a notification would turn into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

const NAME_IN_BACKTICKS = /(?<!`)`([^`\n]+)`(?!`)/;
const DIAGNOSTIC_LINE = /^\S.*:\d+:\d+: /;

/**
 * Splits one of the server's messages at the names that it puts in backticks, which get the odd indexes. After the first
 * line only diagnostics are split, because other lines may be a command or its output.
 */
export function splitAtCode(message: string): string[] {
  const parts = [""];
  for (const [index, line] of message.split(/(?<=\n)/).entries()) {
    const isOurs = index === 0 || DIAGNOSTIC_LINE.test(line);
    const [start = "", ...rest] = isOurs ? line.split(NAME_IN_BACKTICKS) : [line];
    parts.push(`${parts.pop()}${start}`, ...rest);
  }
  return parts;
}

/** Puts a message's names in quotes, for the places where VS Code draws no Markdown. */
export function withQuotes(message: string): string {
  return splitAtCode(message)
    .map((part, index) => (index % 2 ? `“${part}”` : part))
    .join("");
}

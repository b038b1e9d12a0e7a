import MarkdownIt from "markdown-it";

// Images are off, because an image's address could send data to its host. `breaks` keeps a result's line breaks.
const renderer = new MarkdownIt({ html: false, breaks: true }).disable("image");
renderer.validateLink = (url) => /^https?:\/\//i.test(url);

export function renderMarkdown(text: string, into: HTMLElement): void {
  into.innerHTML = renderer.render(text);
  // The tooltip shows the real address, because a link's text may name a different one.
  into.querySelectorAll("a").forEach((link) => (link.title = link.href));
}

package dev.intently.core;

import org.eclipse.lsp4j.MessageType;

/** A notification. {@code text} is plain. {@code remedy} is its button, or null. */
public record Notice(MessageType type, String text, Remedy remedy) {
    public record Remedy(String label, Runnable action) {}

    public Notice(MessageType type, String text) {
        this(type, text, null);
    }

    /** Returns the escaped text, because the IDE draws every notification as HTML. */
    public String html() {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\n", "<br>");
    }
}

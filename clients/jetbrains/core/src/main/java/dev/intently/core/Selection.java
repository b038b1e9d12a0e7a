package dev.intently.core;

import java.util.Optional;
import org.eclipse.lsp4j.Range;

/** The text that was selected when the user asked for a run. It tracks edits. Use it only on the UI thread. */
public interface Selection {
    String uri();

    String documentText();

    /** The current range, with the caret at its end. It is empty if the selected text has changed. */
    Optional<Range> range();

    void release();
}

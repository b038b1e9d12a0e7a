package dev.intently.core;

import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Range;

/** The text that was selected when the user asked for a run. It tracks edits. Use it only on the UI thread. */
public interface Selection {
    String uri();

    String documentText();

    /** Each caret's current range, with the caret at its end. It is empty if any selected text has changed. */
    Optional<List<Range>> ranges();

    void release();
}

package dev.intently.ide;

import com.intellij.openapi.editor.Document;
import com.intellij.openapi.editor.RangeMarker;
import com.intellij.openapi.util.TextRange;
import dev.intently.core.Selection;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Range;

/** Holds each caret's selection from the user's request until the run starts. From then on the server follows them. */
public final class TrackedSelection implements Selection {
    /** One caret's selection, and where the caret is. */
    public record Offsets(int start, int end, int caret) {}

    private final String uri;
    private final Document document;
    private final List<Part> parts;

    public TrackedSelection(String uri, Document document, List<Offsets> carets) {
        this.uri = uri;
        this.document = document;
        parts = carets.stream().map(Part::new).toList();
    }

    @Override
    public String uri() {
        return uri;
    }

    @Override
    public String documentText() {
        return document.getText();
    }

    @Override
    public Optional<List<Range>> ranges() {
        return parts.stream().allMatch(Part::isIntact)
                ? Optional.of(parts.stream().map(Part::range).toList())
                : Optional.empty();
    }

    @Override
    public void release() {
        parts.forEach(part -> part.marker.dispose());
    }

    private final class Part {
        private final RangeMarker marker;
        private final String selected;
        private final boolean isCaretFirst;

        Part(Offsets offsets) {
            marker = document.createRangeMarker(offsets.start(), offsets.end());
            selected = markedText();
            isCaretFirst = offsets.caret() == offsets.start();
        }

        boolean isIntact() {
            return marker.isValid() && markedText().equals(selected);
        }

        Range range() {
            int start = marker.getStartOffset();
            int end = marker.getEndOffset();
            return Positions.between(document, isCaretFirst ? end : start, isCaretFirst ? start : end);
        }

        private String markedText() {
            return document.getText(new TextRange(marker.getStartOffset(), marker.getEndOffset()));
        }
    }
}

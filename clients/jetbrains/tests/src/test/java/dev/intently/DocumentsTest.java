package dev.intently;

import static org.assertj.core.api.Assertions.assertThat;

import com.intellij.openapi.editor.Document;
import dev.intently.core.connection.SentDocuments;
import dev.intently.ide.TrackedSelection;
import dev.intently.ide.TrackedSelection.Offsets;
import dev.intently.ide.VersionedEdits;
import dev.intently.support.Documents;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SnippetTextEdit;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentEdit;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.junit.jupiter.api.Test;

class DocumentsTest {
    private static final String URI = "file:///C:/a%20b+/文.txt";

    private final Document document = Documents.of("one\n文本😋 disk full\n");
    private final SentDocuments sent = new SentDocuments();

    private static Range range(int line, int from, int to) {
        return new Range(new Position(line, from), new Position(line, to));
    }

    private static TrackedSelection select(Document in, int start, int end, int caret) {
        return new TrackedSelection(URI, in, List.of(new Offsets(start, end, caret)));
    }

    private void send(Object params) {
        var message = new NotificationMessage();
        message.setParams(params);
        sent.observe(message);
    }

    private boolean apply(Integer version, TextEdit... edits) {
        var change = new TextDocumentEdit(
                new VersionedTextDocumentIdentifier("file:/c%3A/a b%2B/%E6%96%87.txt", version),
                Stream.of(edits).map(Either::<TextEdit, SnippetTextEdit>forLeft).toList());
        var edit = new WorkspaceEdit(List.of(Either.forLeft(change)));
        return VersionedEdits.apply(edit, sent, uri -> Optional.of(document)).isApplied();
    }

    @Test
    void aSelectionMovesWithTheTextAndDoesNotGrowAtItsEdges() {
        var selection = select(document, 9, 13, 13);
        document.insertString(13, "after");
        document.insertString(9, "😋");
        document.deleteString(0, 4);
        assertThat(selection.ranges()).contains(List.of(range(0, 7, 11)));
    }

    @Test
    void aSelectionMadeBackwardsEndsAtTheCaret() {
        assertThat(select(document, 9, 13, 9).ranges()).contains(List.of(range(1, 9, 5)));
    }

    @Test
    void aCaretIsAnEmptySelectionEvenInAnEmptyFile() {
        assertThat(select(Documents.of(""), 0, 0, 0).ranges()).contains(List.of(range(0, 0, 0)));
    }

    @Test
    void aSelectionIsLostIfItIsOvertypedOrDeleted() {
        var overtyped = select(document, 9, 13, 13);
        var deleted = select(document, 1, 2, 2);
        document.replaceString(10, 11, "u");
        document.deleteString(0, 3);
        assertThat(List.of(overtyped.ranges(), deleted.ranges())).containsOnly(Optional.empty());
    }

    @Test
    void severalSelectionsAreLostTogether() {
        var selection = new TrackedSelection(URI, document, List.of(new Offsets(0, 3, 3), new Offsets(9, 13, 9)));
        assertThat(selection.ranges()).contains(List.of(range(0, 0, 3), range(1, 9, 5)));
        document.replaceString(10, 11, "u");
        assertThat(selection.ranges()).isEmpty();
    }

    @Test
    void anEditNeedsTheVersionAndTheTextThatTheServerHas() {
        var shout = new TextEdit(range(1, 5, 9), "DISK");
        send(new DidOpenTextDocumentParams(new TextDocumentItem(URI, "", 1, document.getText())));
        document.insertString(0, "typed ");
        assertThat(apply(1, shout)).as("typing not yet reported").isFalse();

        var typed = new TextDocumentContentChangeEvent(range(0, 0, 0), "typed ");
        send(new DidChangeTextDocumentParams(new VersionedTextDocumentIdentifier(URI, 2), List.of(typed)));
        assertThat(apply(1, shout)).as("an old version").isFalse();
        assertThat(apply(null, shout)).as("no version").isFalse();
        assertThat(apply(2, new TextEdit(range(0, 0, 0), "a"), shout, new TextEdit(range(0, 0, 0), "b\r\n")))
                .isTrue();
        assertThat(document.getText()).isEqualTo("ab\ntyped one\n文本😋 DISK full\n");
    }
}

package dev.intently.ide;

import com.intellij.openapi.editor.Document;
import com.intellij.openapi.editor.event.DocumentEvent;
import com.intellij.openapi.editor.event.DocumentListener;
import dev.intently.core.connection.DocumentUris;
import dev.intently.core.connection.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;

/**
 * Tells the server about open documents that are in neither of our languages, as pipelines run on any file.
 * Mapping those in plugin.xml would put LSP4IJ's rename and navigation in the way of the IDE's own.
 */
public final class SharedDocuments {
    private final Map<String, Reporter> reporters = new HashMap<>();
    private Session session;

    /** Sends the changes. {@code open} maps each open document's URI to it. Call it only on the UI thread. */
    public void update(Session current, Map<String, Document> open) {
        for (Reporter reporter : List.copyOf(reporters.values())) {
            if (current != session || open.get(reporter.uri) != reporter.document) {
                reporters.remove(reporter.uri).close();
            }
        }
        session = current;
        open.forEach((uri, document) -> {
            if (!DocumentUris.isMapped(uri) && !reporters.containsKey(uri)) {
                reporters.put(uri, new Reporter(uri, document));
                reporters.get(uri).open();
            }
        });
    }

    public void release() {
        update(null, Map.of());
    }

    private final class Reporter implements DocumentListener {
        private final String uri;
        private final Document document;
        private int version = 1;
        private Range replaced;

        Reporter(String uri, Document document) {
            this.uri = uri;
            this.document = document;
        }

        void open() {
            var params =
                    new DidOpenTextDocumentParams(new TextDocumentItem(uri, "plaintext", version, document.getText()));
            session.tell(server -> server.getTextDocumentService().didOpen(params));
            document.addDocumentListener(this);
        }

        void close() {
            document.removeDocumentListener(this);
            var params = new DidCloseTextDocumentParams(new TextDocumentIdentifier(uri));
            session.tell(server -> server.getTextDocumentService().didClose(params));
        }

        @Override
        public void beforeDocumentChange(DocumentEvent event) {
            replaced = Positions.between(document, event.getOffset(), event.getOffset() + event.getOldLength());
        }

        @Override
        public void documentChanged(DocumentEvent event) {
            // The IDE trims what both texts share. That can leave half an emoji, which is not valid text.
            boolean cutsPair =
                    isInsidePair(event.getOffset()) || isInsidePair(event.getOffset() + event.getNewLength());
            var change = cutsPair
                    ? new TextDocumentContentChangeEvent(document.getText())
                    : new TextDocumentContentChangeEvent(
                            replaced, event.getNewFragment().toString());
            var params = new DidChangeTextDocumentParams(
                    new VersionedTextDocumentIdentifier(uri, ++version), List.of(change));
            session.tell(server -> server.getTextDocumentService().didChange(params));
        }

        private boolean isInsidePair(int offset) {
            return offset < document.getTextLength()
                    && Character.isLowSurrogate(document.getCharsSequence().charAt(offset));
        }
    }
}

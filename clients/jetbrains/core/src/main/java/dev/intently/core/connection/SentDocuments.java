package dev.intently.core.connection;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;

/**
 * What the server has been told of each document. LSP4IJ reports typing late and ignores versions, so
 * only this shows whether a position means the same to the server and to the editor.
 */
public final class SentDocuments {
    private static final int WAIT_SECONDS = 20;

    private record Copy(int version, String text) {}

    private record Waiter(String key, String text, CompletableFuture<Void> done) {}

    private final Map<String, Copy> copies = new HashMap<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();

    /** Takes every message of the connection, once its place in the order of sending is fixed. */
    public void observe(Message message) {
        if (message instanceof NotificationMessage notification && follow(notification.getParams())) {
            waiters.forEach(this::release);
        }
    }

    /** Whether the server knows exactly this text as that version. */
    public synchronized boolean holds(String uri, int version, CharSequence text) {
        Copy copy = copies.get(DocumentUris.key(uri));
        return copy != null && copy.version() == version && copy.text().contentEquals(text);
    }

    /** Completes when this text has been sent, so that a later message cannot arrive before it. */
    public CompletableFuture<Void> whenSent(String uri, String text) {
        var waiter = new Waiter(DocumentUris.key(uri), text, new CompletableFuture<>());
        waiters.add(waiter);
        waiter.done().orTimeout(WAIT_SECONDS, TimeUnit.SECONDS).whenComplete((none, error) -> waiters.remove(waiter));
        release(waiter);
        return waiter.done();
    }

    private void release(Waiter waiter) {
        if (waiter.text().equals(textAt(waiter.key()))) {
            waiter.done().complete(null);
        }
    }

    private synchronized String textAt(String key) {
        return copies.containsKey(key) ? copies.get(key).text() : null;
    }

    private synchronized boolean follow(Object params) {
        if (params instanceof DidOpenTextDocumentParams opened) {
            TextDocumentItem item = opened.getTextDocument();
            copies.put(DocumentUris.key(item.getUri()), new Copy(item.getVersion(), item.getText()));
        } else if (params instanceof DidChangeTextDocumentParams changed) {
            var id = changed.getTextDocument();
            copies.computeIfPresent(
                    DocumentUris.key(id.getUri()),
                    (key, copy) -> new Copy(id.getVersion(), applied(copy.text(), changed.getContentChanges())));
        } else if (params instanceof DidCloseTextDocumentParams closed) {
            copies.remove(DocumentUris.key(closed.getTextDocument().getUri()));
        } else {
            return false;
        }
        return true;
    }

    private static String applied(String before, List<TextDocumentContentChangeEvent> changes) {
        var text = new StringBuilder(before);
        for (var change : changes) {
            Range range = change.getRange();
            int start = range == null ? 0 : offset(text, range.getStart());
            text.replace(start, range == null ? text.length() : offset(text, range.getEnd()), change.getText());
        }
        return text.toString();
    }

    /** An IDE's documents end their lines with LF alone. */
    private static int offset(StringBuilder text, Position position) {
        int lineStart = 0;
        for (int line = 0; line < position.getLine(); line++) {
            lineStart = text.indexOf("\n", lineStart) + 1;
            if (lineStart == 0) {
                return text.length();
            }
        }
        return Math.min(lineStart + position.getCharacter(), text.length());
    }
}

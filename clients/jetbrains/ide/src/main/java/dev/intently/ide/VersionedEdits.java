package dev.intently.ide;

import com.intellij.openapi.editor.Document;
import com.intellij.openapi.util.text.StringUtil;
import dev.intently.core.connection.SentDocuments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.lsp4j.ApplyWorkspaceEditResponse;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;

/**
 * Applies an edit only to the exact text that the server made it for. LSP4IJ would apply it over typing. After a
 * refusal the server tries again at the new place, or shows the result.
 */
public final class VersionedEdits {
    private record Replacement(Document document, int start, int end, String text) {}

    private VersionedEdits() {}

    /** Applies the edit. Call it inside one write command, so that the user cannot type after the check. */
    public static ApplyWorkspaceEditResponse apply(
            WorkspaceEdit edit, SentDocuments sent, Function<String, Optional<Document>> documents) {
        if (edit.getDocumentChanges() == null
                || edit.getDocumentChanges().stream().anyMatch(Either::isRight)) {
            return refusal("Only versioned text edits are applied.");
        }
        List<Replacement> replacements = new ArrayList<>();
        for (var change : edit.getDocumentChanges()) {
            var id = change.getLeft().getTextDocument();
            Document document = documents.apply(id.getUri()).orElse(null);
            if (document == null || !document.isWritable()) {
                return refusal("The document is closed or read-only.");
            }
            if (id.getVersion() == null
                    || !sent.holds(id.getUri(), id.getVersion(), document.getImmutableCharSequence())) {
                return refusal("The document has changed.");
            }
            change.getLeft().getEdits().forEach(one -> replacements.add(replacement(document, one.getLeft())));
        }
        // Edits go from the end, so earlier offsets stay valid. Insertions at one place keep their order.
        replacements.sort(Comparator.comparingInt(Replacement::start));
        Collections.reverse(replacements);
        replacements.forEach(one -> one.document().replaceString(one.start(), one.end(), one.text()));
        return new ApplyWorkspaceEditResponse(true);
    }

    private static Replacement replacement(Document document, TextEdit edit) {
        return new Replacement(
                document,
                Positions.offset(document, edit.getRange().getStart()),
                Positions.offset(document, edit.getRange().getEnd()),
                StringUtil.convertLineSeparators(edit.getNewText()));
    }

    private static ApplyWorkspaceEditResponse refusal(String reason) {
        var response = new ApplyWorkspaceEditResponse(false);
        response.setFailureReason(reason);
        return response;
    }
}

package dev.intently.ide;

import com.intellij.openapi.editor.Document;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.editor.EditorFactory;
import com.intellij.openapi.fileEditor.FileDocumentManager;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import dev.intently.core.Platform;
import dev.intently.core.Selection;
import dev.intently.core.connection.DocumentUris;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.lsp4j.Position;

/** The local files that editors show. */
public final class OpenFiles {
    private OpenFiles() {}

    /** Returns the document's URI. It is empty for a console, a text field, or a file inside an archive. */
    public static Optional<String> uriOf(Document document) {
        return Optional.ofNullable(FileDocumentManager.getInstance().getFile(document))
                .filter(VirtualFile::isInLocalFileSystem)
                .map(file -> Path.of(file.getPath()).toUri().toString());
    }

    static Map<String, Document> byUri(Project project) {
        Map<String, Document> open = new HashMap<>();
        for (Editor editor : EditorFactory.getInstance().getAllEditors()) {
            if (editor.getProject() == project) {
                uriOf(editor.getDocument()).ifPresent(uri -> open.put(uri, editor.getDocument()));
            }
        }
        return open;
    }

    static Optional<Document> find(Project project, String uri) {
        return byUri(project).entrySet().stream()
                .filter(open -> DocumentUris.key(open.getKey()).equals(DocumentUris.key(uri)))
                .map(Map.Entry::getValue)
                .findAny();
    }

    public static Optional<Selection> selectionIn(Editor editor) {
        var carets = editor.getCaretModel().getAllCarets().stream()
                .map(caret -> new TrackedSelection.Offsets(
                        caret.getSelectionStart(), caret.getSelectionEnd(), caret.getOffset()))
                .toList();
        Document document = editor.getDocument();
        return uriOf(document).map(uri -> new TrackedSelection(uri, document, carets));
    }

    static Optional<Platform.Caret> caretIn(Editor editor) {
        Document document = editor.getDocument();
        Position position = Positions.at(document, editor.getCaretModel().getOffset());
        return uriOf(document).map(uri -> new Platform.Caret(uri, position, document.getText()));
    }
}

package dev.intently.ide;

import com.intellij.openapi.editor.event.CaretEvent;
import com.intellij.openapi.editor.event.CaretListener;
import com.intellij.openapi.editor.event.DocumentEvent;
import com.intellij.openapi.editor.event.DocumentListener;
import com.intellij.openapi.editor.event.EditorFactoryEvent;
import com.intellij.openapi.editor.event.EditorFactoryListener;
import com.intellij.openapi.project.Project;
import dev.intently.core.Plugin;
import dev.intently.core.connection.DocumentUris;

/** Tells the plugin what happens in a project's editors. */
record EditorListener(Project project, Plugin plugin)
        implements EditorFactoryListener, CaretListener, DocumentListener {
    @Override
    public void editorCreated(EditorFactoryEvent event) {
        if (event.getEditor().getProject() == project) {
            plugin.documentsChanged();
        }
    }

    @Override
    public void editorReleased(EditorFactoryEvent event) {
        editorCreated(event);
    }

    @Override
    public void caretPositionChanged(CaretEvent event) {
        if (event.getEditor().getProject() == project) {
            plugin.caretMoved();
        }
    }

    /** Edits are reported too, because a forward delete or an undo may not move the caret. */
    @Override
    public void documentChanged(DocumentEvent event) {
        if (OpenFiles.uriOf(event.getDocument()).filter(DocumentUris::isMapped).isPresent()) {
            plugin.caretMoved();
        }
    }
}

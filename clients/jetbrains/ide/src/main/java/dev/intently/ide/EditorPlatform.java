package dev.intently.ide;

import com.intellij.openapi.Disposable;
import com.intellij.openapi.application.ApplicationManager;
import com.intellij.openapi.application.PathManager;
import com.intellij.openapi.command.WriteCommandAction;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.editor.EditorFactory;
import com.intellij.openapi.ide.CopyPasteManager;
import com.intellij.openapi.progress.ProgressIndicator;
import com.intellij.openapi.progress.Task;
import com.intellij.openapi.project.Project;
import com.intellij.util.EnvironmentUtil;
import dev.intently.core.Platform;
import dev.intently.core.Plugin;
import dev.intently.core.Settings;
import dev.intently.core.connection.Session;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.StringSelection;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.lsp4j.ApplyWorkspaceEditParams;
import org.eclipse.lsp4j.ApplyWorkspaceEditResponse;

/** The part of the platform that is about editors, documents and threads. */
public abstract class EditorPlatform implements Platform, Disposable {
    protected final Project project;
    private final SharedDocuments shared = new SharedDocuments();
    private Plugin plugin;

    protected EditorPlatform(Project project) {
        this.project = project;
    }

    /** Returns the selected text editor, or null if there is none. */
    protected abstract Editor selectedEditor();

    public final synchronized Plugin plugin() {
        if (plugin == null) {
            plugin = new Plugin(this);
            var listener = new EditorListener(project, plugin);
            EditorFactory editors = EditorFactory.getInstance();
            editors.addEditorFactoryListener(listener, this);
            editors.getEventMulticaster().addCaretListener(listener, this);
            editors.getEventMulticaster().addDocumentListener(listener, this);
        }
        return plugin;
    }

    /** Applies the edit in one command, so that it is one undo step. */
    public final CompletableFuture<ApplyWorkspaceEditResponse> apply(ApplyWorkspaceEditParams params, Session session) {
        return CompletableFuture.supplyAsync(
                () -> WriteCommandAction.writeCommandAction(project)
                        .withName("Run Pipeline")
                        .compute(() -> VersionedEdits.apply(
                                params.getEdit(), session.sent(), uri -> OpenFiles.find(project, uri))),
                this::later);
    }

    @Override
    public final Settings settings() {
        return StoredSettings.load();
    }

    @Override
    public final Map<String, String> environment() {
        return EnvironmentUtil.getEnvironmentMap();
    }

    @Override
    public final Path pluginFolder() {
        return PluginFolder.path();
    }

    @Override
    public final Path dataFolder() {
        return Path.of(PathManager.getSystemPath(), "intently");
    }

    @Override
    public final void later(Runnable work) {
        ApplicationManager.getApplication().invokeLater(work, project.getDisposed());
    }

    @Override
    public final void inBackground(String title, Consumer<Progress> work) {
        new Task.Backgroundable(project, title, true) {
            @Override
            public void run(ProgressIndicator indicator) {
                work.accept(new Indicator(indicator));
            }
        }.queue();
    }

    @Override
    public final String readClipboard() {
        String text = CopyPasteManager.getInstance().getContents(DataFlavor.stringFlavor);
        return Objects.requireNonNullElse(text, "");
    }

    @Override
    public final void writeClipboard(String text) {
        CopyPasteManager.getInstance().setContents(new StringSelection(text));
    }

    @Override
    public final Optional<Platform.Caret> caret() {
        return Optional.ofNullable(selectedEditor()).flatMap(OpenFiles::caretIn);
    }

    @Override
    public final void shareDocuments(Session session) {
        shared.update(session, OpenFiles.byUri(project));
    }

    @Override
    public final void dispose() {
        shared.release();
    }

    private record Indicator(ProgressIndicator indicator) implements Progress {
        @Override
        public void say(String text) {
            indicator.setText(text);
        }

        @Override
        public boolean isCancelled() {
            return indicator.isCanceled();
        }
    }
}

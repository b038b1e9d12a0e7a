package dev.intently.core;

import dev.intently.core.connection.Session;
import dev.intently.core.ui.Form;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.lsp4j.Position;

/** All that the core needs from an IDE, for one project. */
public interface Platform {
    /** Where the user is in the selected editor, and that document's text. */
    record Caret(String uri, Position position, String text) {}

    interface Progress {
        void say(String text);

        boolean isCancelled();
    }

    boolean isTrusted();

    Settings settings();

    /** The environment of the user's shell. An IDE that was started from a dock does not inherit it. */
    Map<String, String> environment();

    /** The folder that holds the plugin's {@code server} and {@code textmate} folders. */
    Path pluginFolder();

    /** Our own folder, which is kept when the plugin is updated. */
    Path dataFolder();

    /** Starts the server, after stopping one that is running. */
    void restartServer();

    /** Runs on the UI thread, where documents may be changed. */
    void later(Runnable work);

    void inBackground(String title, Consumer<Progress> work);

    /** Shows a notification. Unlike the methods below, it may be called from any thread. */
    void announce(Notice notice);

    /** Shows a dialog that is not modal, until the form has an outcome. */
    void show(Form form);

    void revealToolWindow();

    void open(String uri, Position position);

    String readClipboard();

    void writeClipboard(String text);

    Optional<Caret> caret();

    /** Tells the server about the open documents that LSP4IJ does not report. */
    void shareDocuments(Session session);
}

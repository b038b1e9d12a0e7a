package dev.intently.support;

import static dev.intently.support.Screen.doOnUi;
import static dev.intently.support.Screen.eventually;
import static dev.intently.support.Screen.find;
import static dev.intently.support.Screen.onUi;
import static dev.intently.support.Screen.press;
import static org.assertj.core.api.Assertions.assertThat;

import com.intellij.openapi.editor.Document;
import dev.intently.core.Notice;
import dev.intently.core.Platform;
import dev.intently.core.Plugin;
import dev.intently.core.Settings;
import dev.intently.core.connection.Session;
import dev.intently.core.ui.Form;
import dev.intently.ide.SharedDocuments;
import dev.intently.ide.TrackedSelection;
import java.awt.Component;
import java.awt.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.swing.JFrame;
import javax.swing.JTabbedPane;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentItem;

/** The core's platform in plain Swing, with a home folder, a project and a model of its own. */
public final class TestIde implements Platform, AutoCloseable {
    public final ScriptedModel model = new ScriptedModel();
    public final List<Notice> notices = new CopyOnWriteArrayList<>();
    public final List<Location> opened = new CopyOnWriteArrayList<>();
    public final List<String> installSteps = new CopyOnWriteArrayList<>();
    public final List<ServerLink> links = new CopyOnWriteArrayList<>();
    public final AtomicReference<Runnable> beforeNextEdit = new AtomicReference<>(() -> {});
    public final Map<String, String> environment = new ConcurrentHashMap<>();
    public final Path home;
    public final Path project;
    public final Plugin plugin;
    public volatile Settings settings = Settings.DEFAULT;
    public volatile Path pluginFolder = Path.of("build/payload").toAbsolutePath();
    public volatile boolean isTrusted = true;
    public volatile boolean isCancelled;
    public volatile String clipboard = "";
    public volatile Caret caret;

    private final Map<String, Document> documents = new ConcurrentHashMap<>();
    private final SharedDocuments shared = new SharedDocuments();
    private final List<FormWindow> dialogs = new CopyOnWriteArrayList<>();
    private JFrame toolWindow;
    private int version;

    public TestIde(Path root) throws IOException {
        home = root.toRealPath().resolve("home");
        project = Files.createDirectories(root.toRealPath().resolve("my 项目+/.git"))
                .getParent();
        environment.putAll(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH"), "OLLAMA_HOST", model.url()));
        configure("");
        plugin = new Plugin(this);
    }

    public void configure(String more) throws IOException {
        String config =
                "version: 0.0.3\naction: {system: Be brief.}\ncluster: [{provider: ollama, host: '%s', model: scripted}]\n";
        write(home.resolve(".vibe-action/config.yaml"), config.formatted(model.url()) + more);
    }

    public static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Gives the user a pipeline. */
    public Path own(String name, String text) throws IOException {
        return write(home.resolve(".vibe-action/actions/" + name + ".yaml"), text);
    }

    public String uri(String name) {
        return project.resolve(name).toUri().toString();
    }

    public Document openFile(String name, String text) throws IOException {
        write(project.resolve(name), text);
        documents.put(uri(name), Documents.of(text));
        plugin.documentsChanged();
        return documents.get(uri(name));
    }

    public void closeFile(String name) {
        documents.remove(uri(name));
        plugin.documentsChanged();
    }

    Optional<Document> document(String uri) {
        return Optional.ofNullable(documents.get(uri));
    }

    /**
     * Reports a file in our languages to the server. LSP4IJ does this after a delay, so the test chooses
     * when.
     */
    public void report(String name) {
        eventually(() -> assertThat(links).isNotEmpty());
        String text = onUi(documents.get(uri(name))::getText);
        var item = new TextDocumentItem(uri(name), "", ++version, text);
        link().session.whenReady().join().getTextDocumentService().didOpen(new DidOpenTextDocumentParams(item));
    }

    public ServerLink link() {
        return links.get(links.size() - 1);
    }

    public void select(String name, String... texts) {
        doOnUi(() -> {
            Document document = documents.get(uri(name));
            var carets = Stream.of(texts).map(text -> {
                int start = document.getText().indexOf(text);
                int end = start + text.length();
                return new TrackedSelection.Offsets(start, end, end);
            });
            plugin.runOn(new TrackedSelection(uri(name), document, carets.toList()));
        });
    }

    /** Searches in the picker and takes the best match. */
    public void choose(String pipeline) {
        FormWindow picker = dialog("Run Pipeline on Selection");
        doOnUi(() -> find(picker.window(), JTextField.class).setText(pipeline));
        eventually(
                () -> assertThat(onUi(picker.form().canAccept()::getAsBoolean)).isTrue());
        press(picker.window(), "Run");
    }

    public FormWindow dialog(String title) {
        eventually(
                () -> assertThat(openDialogs()).as("dialogs, with " + notices).contains("intently: " + title));
        return dialogs.stream()
                .filter(one -> one.isOpen() && one.form().title().endsWith(title))
                .findFirst()
                .orElseThrow();
    }

    public List<String> openDialogs() {
        return dialogs.stream()
                .filter(FormWindow::isOpen)
                .map(one -> one.form().title())
                .toList();
    }

    public Notice notice(String part) {
        eventually(() -> assertThat(notices).anyMatch(notice -> notice.text().contains(part)));
        return notices.stream()
                .filter(notice -> notice.text().contains(part))
                .findFirst()
                .orElseThrow();
    }

    public Component tab(String title) {
        return onUi(() -> {
            revealToolWindow();
            JTabbedPane tabs = find(toolWindow, JTabbedPane.class);
            tabs.setSelectedIndex(tabs.indexOfTab(title));
            return tabs.getSelectedComponent();
        });
    }

    public boolean showsToolWindow() {
        return onUi(() -> toolWindow != null);
    }

    @Override
    public boolean isTrusted() {
        return isTrusted;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public Path pluginFolder() {
        return pluginFolder;
    }

    @Override
    public Path dataFolder() {
        return home.resolve("ide data");
    }

    @Override
    public void restartServer() {
        links.forEach(link -> link.process.destroy());
        try {
            links.add(new ServerLink(this));
            link().initialize();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    @Override
    public void later(Runnable work) {
        SwingUtilities.invokeLater(work);
    }

    @Override
    public void inBackground(String title, Consumer<Progress> work) {
        var progress = new Progress() {
            @Override
            public void say(String text) {
                installSteps.add(text);
            }

            @Override
            public boolean isCancelled() {
                return isCancelled;
            }
        };
        new Thread(() -> work.accept(progress), title).start();
    }

    @Override
    public void announce(Notice notice) {
        notices.add(notice);
    }

    @Override
    public void show(Form form) {
        dialogs.add(FormWindow.show(form));
    }

    @Override
    public void revealToolWindow() {
        if (toolWindow == null) {
            toolWindow = new JFrame();
            toolWindow.add(plugin.toolWindow());
            toolWindow.setSize(440, 560);
            toolWindow.setVisible(true);
        }
    }

    @Override
    public void open(String uri, Position position) {
        opened.add(new Location(uri, new Range(position, position)));
    }

    @Override
    public String readClipboard() {
        return clipboard;
    }

    @Override
    public void writeClipboard(String text) {
        clipboard = text;
    }

    @Override
    public Optional<Caret> caret() {
        return Optional.ofNullable(caret);
    }

    @Override
    public void shareDocuments(Session session) {
        shared.update(session, documents);
    }

    @Override
    public void close() {
        isCancelled = true;
        links.forEach(link -> link.process.destroyForcibly().onExit().join());
        model.close();
        doOnUi(() -> Stream.of(Window.getWindows()).forEach(Window::dispose));
    }
}

package dev.intently.core;

import dev.intently.core.connection.Session;
import dev.intently.core.protocol.Commands;
import dev.intently.core.protocol.EditorRequests;
import dev.intently.core.protocol.IntentlyServer;
import dev.intently.core.ui.ToolTabs;
import javax.swing.JComponent;
import org.eclipse.lsp4j.DidChangeConfigurationParams;

/** The plugin in one project. It connects the parts and has the methods that the IDE calls. */
public final class Plugin {
    /** The server's id in plugin.xml. */
    public static final String SERVER_ID = "intently";

    private final Platform platform;
    private final ServerAccess access;
    private final ToolTabs tabs;
    private final LivePreview preview;
    private final RunHistory history;
    private String serverPath;

    public Plugin(Platform platform) {
        this.platform = platform;
        access = new ServerAccess(platform);
        tabs = new ToolTabs(new PanelActions(platform, access));
        preview = new LivePreview(platform, access.connection(), tabs);
        history = new RunHistory(platform, access.connection(), tabs);
        serverPath = platform.settings().serverPath();
    }

    public ServerAccess access() {
        return access;
    }

    /** The handlers of one session's requests. */
    public EditorRequests answers(Session session) {
        return new Answers(platform, session, tabs, this::refresh);
    }

    public void serverStarted(Session session, IntentlyServer server) {
        session.ready(server);
        documentsChanged();
        refresh();
    }

    /** A document was opened or closed. */
    public void documentsChanged() {
        platform.later(() -> access.connection().live().ifPresent(session -> session.whenReady()
                .thenRunAsync(() -> platform.shareDocuments(session), platform::later)));
    }

    /** The user typed, moved the caret or chose another editor. */
    public void caretMoved() {
        preview.refreshSoon();
    }

    public void settingsChanged() {
        Settings settings = platform.settings();
        if (settings.serverPath().equals(serverPath)) {
            var params = new DidChangeConfigurationParams(settings.forServer());
            access.connection()
                    .live()
                    .ifPresent(session ->
                            session.tell(server -> server.getWorkspaceService().didChangeConfiguration(params)));
        } else {
            serverPath = settings.serverPath();
            access.restart();
        }
    }

    public JComponent toolWindow() {
        JComponent content = tabs.component();
        refresh();
        return content;
    }

    public void runOn(Selection selection) {
        new RunOnSelection(platform, access, selection).start();
    }

    public void cancelRuns() {
        access.connection().live().ifPresent(session -> access.report(session.execute(Commands.cancel())));
    }

    private void refresh() {
        preview.refreshSoon();
        platform.later(history::refresh);
    }
}

package dev.intently.core;

import dev.intently.core.connection.Connection;
import dev.intently.core.connection.DocumentUris;
import dev.intently.core.connection.Session;
import dev.intently.core.protocol.Preview;
import dev.intently.core.ui.ToolTabs;
import javax.swing.Timer;

/** Keeps the tool window's preview on the step at the caret. It never starts the server. */
final class LivePreview {
    private static final int PAUSE_MILLISECONDS = 150;

    private final Platform platform;
    private final Connection connection;
    private final ToolTabs tabs;
    private final Timer pause;
    private int newest;

    LivePreview(Platform platform, Connection connection, ToolTabs tabs) {
        this.platform = platform;
        this.connection = connection;
        this.tabs = tabs;
        pause = new Timer(PAUSE_MILLISECONDS, tick -> platform.later(this::refresh));
        pause.setRepeats(false);
    }

    void refreshSoon() {
        pause.restart();
    }

    private void refresh() {
        if (tabs.exist()) {
            connection.live().ifPresent(session -> platform.caret()
                    .filter(caret -> DocumentUris.isMapped(caret.uri()))
                    .ifPresent(caret -> ask(session, caret)));
        }
    }

    /** Asks for the preview. In an unrelated file the last preview stays, so it can be read beside the code. */
    private void ask(Session session, Platform.Caret caret) {
        int number = ++newest;
        var params = new Preview.Params(caret.uri(), caret.position());
        session.bound(session.sent().whenSent(caret.uri(), caret.text()))
                .thenCompose(none -> session.request(server -> server.preview(params)))
                .whenCompleteAsync(
                        (preview, error) -> {
                            if (number == newest && error != null) {
                                tabs.preview().showMessage("The server gave no preview. Move the caret to ask again.");
                            } else if (number == newest && preview != null) {
                                tabs.preview().show(caret.uri(), preview);
                            }
                        },
                        platform::later);
    }
}

package dev.intently.core;

import dev.intently.core.connection.Connection;
import dev.intently.core.ui.ToolTabs;
import java.util.Map;

/** Keeps the tool window's list of runs up to date. Use it only on the UI thread. */
final class RunHistory {
    private final Platform platform;
    private final Connection connection;
    private final ToolTabs tabs;

    RunHistory(Platform platform, Connection connection, ToolTabs tabs) {
        this.platform = platform;
        this.connection = connection;
        this.tabs = tabs;
    }

    void refresh() {
        if (tabs.exist()) {
            connection.live().ifPresent(session -> session.request(server -> server.runs(Map.of()))
                    .thenAcceptAsync(found -> tabs.runs().list(found.runs()), platform::later));
        }
    }
}

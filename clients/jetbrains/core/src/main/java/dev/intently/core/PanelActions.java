package dev.intently.core;

import dev.intently.core.protocol.Trace;
import dev.intently.core.ui.ToolTabs;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.Location;

/** What the tool window's buttons do. */
record PanelActions(Platform platform, ServerAccess access) implements ToolTabs.Actions {
    /** The work is deferred, because a Swing listener does not hold the IDE's lock on documents. */
    @Override
    public void open(Location place) {
        platform.later(() -> platform.open(place.getUri(), place.getRange().getStart()));
    }

    @Override
    public void copy(String text) {
        platform.writeClipboard(text);
    }

    @Override
    public void execute(ExecuteCommandParams command) {
        access.demand().ifPresent(started -> access.report(started.thenCompose(session -> session.execute(command))));
    }

    @Override
    public void loadTrace(String id, Consumer<Trace> show) {
        access.demand()
                .ifPresent(started -> access.report(
                        started.thenCompose(session -> session.request(server -> server.trace(Map.of("id", id))))
                                .thenAcceptAsync(show, platform::later)));
    }
}

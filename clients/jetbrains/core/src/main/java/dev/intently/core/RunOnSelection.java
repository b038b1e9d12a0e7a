package dev.intently.core;

import dev.intently.core.connection.Session;
import dev.intently.core.protocol.Commands;
import dev.intently.core.protocol.Listing;
import dev.intently.core.ui.Picker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** Lets the user choose a pipeline, and starts it. */
record RunOnSelection(Platform platform, ServerAccess access, Selection selection) {
    void start() {
        access.demand().ifPresentOrElse(this::pick, selection::release);
    }

    /** The picker opens before the listing arrives, so that typing does not replace the selection meanwhile. */
    private void pick(CompletableFuture<Session> started) {
        var picker = new Picker();
        platform.show(picker.form());
        CompletableFuture<Void> listed = started.thenCompose(session -> {
                    session.bound(picker.form().outcome());
                    return session.request(server -> server.pipelines(Map.of("uri", selection.uri())));
                })
                .thenAcceptAsync(picker::list, platform::later);
        listed.exceptionally(error -> {
            picker.form().outcome().completeExceptionally(error);
            return null;
        });
        CompletableFuture<?> done = picker.form()
                .outcome()
                .thenComposeAsync(
                        isChosen -> isChosen
                                ? follow(started.join(), picker.choice())
                                : CompletableFuture.completedFuture(null),
                        platform::later);
        done.whenCompleteAsync((value, error) -> selection.release(), platform::later);
        access.report(done);
    }

    private CompletableFuture<Object> follow(Session session, Picker.Choice choice) {
        Listing.Pipeline pipeline = choice.pipeline();
        if (pipeline == null) {
            return session.execute(Commands.cloneGroup(choice.name()));
        }
        if (pipeline.error() != null) {
            platform.open(pipeline.uri(), new Position(0, 0));
            return CompletableFuture.completedFuture(null);
        }
        platform.shareDocuments(session);
        return run(session, pipeline.name());
    }

    private CompletableFuture<Object> run(Session session, String name) {
        List<Range> ranges = selection
                .ranges()
                .orElseThrow(() -> new Problem("The selection changed before the pipeline could start. Run it again."));
        String text = selection.documentText();
        return session.bound(session.sent().whenSent(selection.uri(), text))
                .handleAsync(
                        (none, error) -> {
                            // Typing may have moved the selection while the server was catching up.
                            if (!text.equals(selection.documentText())) {
                                return run(session, name);
                            }
                            return error == null
                                    ? session.execute(Commands.run(name, selection.uri(), ranges))
                                    : CompletableFuture.failedFuture(error);
                        },
                        platform::later)
                .thenCompose(sent -> sent);
    }
}

package dev.intently.core;

import dev.intently.core.connection.Session;
import dev.intently.core.protocol.EditorRequests;
import dev.intently.core.ui.Questions;
import dev.intently.core.ui.ToolTabs;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Answers one session's requests. They arrive on the connection's thread, which must never wait. */
final class Answers implements EditorRequests {
    private final Platform platform;
    private final Session session;
    private final ToolTabs tabs;
    private final Runnable refresh;
    private final Results results;

    Answers(Platform platform, Session session, ToolTabs tabs, Runnable refresh) {
        this.platform = platform;
        this.session = session;
        this.tabs = tabs;
        this.refresh = refresh;
        results = new Results(platform);
        session.onEnd(() -> platform.later(results::closeUnfinished));
    }

    @Override
    public CompletableFuture<String> input(Input params) {
        return ask(() -> Questions.input(params));
    }

    @Override
    public CompletableFuture<Boolean> confirm(Confirm params) {
        return ask(() -> Questions.confirm(params));
    }

    @Override
    public CompletableFuture<Boolean> reviewEdit(Review params) {
        return ask(() -> Questions.review(params));
    }

    @Override
    public CompletableFuture<String> readClipboard(Object nothing) {
        return CompletableFuture.supplyAsync(platform::readClipboard, platform::later);
    }

    @Override
    public CompletableFuture<Void> writeClipboard(Text params) {
        return CompletableFuture.runAsync(() -> platform.writeClipboard(params.text()), platform::later);
    }

    @Override
    public CompletableFuture<Void> showResult(Result params) {
        return CompletableFuture.runAsync(() -> results.show(params), platform::later);
    }

    @Override
    public void stream(RunText params) {
        platform.later(() -> results.stream(params));
    }

    @Override
    public void output(RunText params) {
        // The notifications that mark a program's start and end have no text.
        if (params.text().isEmpty()) {
            return;
        }
        platform.later(() -> {
            if (tabs.print(params)) {
                platform.revealToolWindow();
            }
        });
    }

    @Override
    public void changed(Change params) {
        refresh.run();
    }

    /** Shows a question. If the server withdraws it, lsp4j cancels the returned future and the form closes. */
    private <T> CompletableFuture<T> ask(Supplier<Questions.Question<T>> build) {
        CompletableFuture<T> answer = session.bound(new CompletableFuture<>());
        platform.later(() -> {
            if (!answer.isDone()) {
                Questions.Question<T> question = build.get();
                question.form().outcome().thenApply(question.answer()).thenAccept(answer::complete);
                answer.whenComplete((value, error) -> question.form().dismiss());
                platform.show(question.form());
            }
        });
        return answer;
    }
}

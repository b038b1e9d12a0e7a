package dev.intently.core.connection;

import dev.intently.core.protocol.IntentlyServer;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.lsp4j.ExecuteCommandParams;

/** The life of one server process. */
public final class Session {
    private final CompletableFuture<IntentlyServer> server = new CompletableFuture<>();
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private final Set<CompletableFuture<?>> pending = ConcurrentHashMap.newKeySet();
    private final SentDocuments sent = new SentDocuments();

    /** The failure of a request that was still open when the server ended. */
    public static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1;

        Ended() {
            super("The intently server has stopped.");
        }
    }

    public SentDocuments sent() {
        return sent;
    }

    /** Called when the server has been initialized. */
    public void ready(IntentlyServer initialized) {
        server.complete(initialized);
    }

    public CompletableFuture<IntentlyServer> whenReady() {
        return bound(server.copy());
    }

    public void end() {
        end.complete(null);
        pending.forEach(future -> future.completeExceptionally(new Ended()));
    }

    public boolean hasEnded() {
        return end.isDone();
    }

    public void onEnd(Runnable action) {
        end.thenRun(action);
    }

    /** Fails the future if the server ends first. lsp4j would leave the request open forever. */
    public <T> CompletableFuture<T> bound(CompletableFuture<T> future) {
        pending.add(future);
        future.whenComplete((value, error) -> pending.remove(future));
        if (hasEnded()) {
            future.completeExceptionally(new Ended());
        }
        return future;
    }

    public <T> CompletableFuture<T> request(Function<IntentlyServer, CompletableFuture<T>> send) {
        return bound(whenReady().thenCompose(send));
    }

    public CompletableFuture<Object> execute(ExecuteCommandParams command) {
        return request(remote -> remote.getWorkspaceService().executeCommand(command));
    }

    /** Sends at once, so that notifications keep their order. Does nothing unless the server is ready. */
    public void tell(Consumer<IntentlyServer> send) {
        if (server.isDone() && !hasEnded()) {
            send.accept(server.join());
        }
    }
}

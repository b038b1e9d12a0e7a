package dev.intently.core;

import dev.intently.core.connection.Connection;
import dev.intently.core.connection.Session;
import dev.intently.core.install.ServerSupply;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.lsp4j.MessageType;

/** Decides whether the server may start, and tells the user why something did not happen. */
public final class ServerAccess {
    // This applies to the user's own pipelines too: `git diff` in an untrusted folder can run that folder's code.
    private static final String UNTRUSTED = "intently does nothing in Safe Mode. Trust the project first.";

    private final Platform platform;
    private final ServerSupply supply;
    private final Connection connection;
    private final AtomicBoolean hasExplained = new AtomicBoolean();

    ServerAccess(Platform platform) {
        this.platform = platform;
        supply = new ServerSupply(platform);
        connection = new Connection(platform::restartServer);
    }

    public Connection connection() {
        return connection;
    }

    /** LSP4IJ asks this for every feature of every file, so a missing server is explained only once. */
    public boolean servesFiles() {
        return platform.isTrusted() && (connection.live().isPresent() || canStart(!hasExplained.getAndSet(true)));
    }

    /** The program to start. Throws a {@link Problem} if there is none, or it must not start. */
    public Path executable() {
        if (!platform.isTrusted()) {
            throw new Problem(UNTRUSTED);
        }
        return supply.find().orElseThrow(() -> new Problem("The intently server is not installed."));
    }

    public void restart() {
        if (isTrusted() && canStart(true)) {
            platform.restartServer();
        }
    }

    /** Returns a session for a user's request. If there is none, it tells the user why and returns empty. */
    Optional<CompletableFuture<Session>> demand() {
        boolean isPossible = isTrusted() && (connection.live().isPresent() || canStart(true));
        return isPossible ? Optional.of(connection.started()) : Optional.empty();
    }

    /** Tells the user if the work fails. */
    void report(CompletableFuture<?> work) {
        work.whenComplete((value, error) -> {
            if (error != null) {
                platform.announce(noticeOf(error instanceof CompletionException ? error.getCause() : error));
            }
        });
    }

    private Notice noticeOf(Throwable error) {
        var restart = new Notice.Remedy("Restart the server", this::restart);
        if (error instanceof Problem) {
            return new Notice(MessageType.Warning, error.getMessage());
        }
        String text = error instanceof TimeoutException ? "The intently server is not responding." : error.getMessage();
        return new Notice(MessageType.Error, Objects.toString(text, error.toString()), restart);
    }

    private boolean isTrusted() {
        if (!platform.isTrusted()) {
            platform.announce(new Notice(MessageType.Warning, UNTRUSTED));
        }
        return platform.isTrusted();
    }

    private boolean canStart(boolean explains) {
        try {
            boolean isFound = supply.find().isPresent();
            if (!isFound && explains) {
                supply.provide();
            }
            return isFound;
        } catch (Problem problem) {
            if (explains) {
                platform.announce(new Notice(MessageType.Error, problem.getMessage()));
            }
            return false;
        }
    }
}

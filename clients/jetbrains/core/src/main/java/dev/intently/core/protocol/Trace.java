package dev.intently.core.protocol;

import java.util.List;
import org.eclipse.lsp4j.Location;

/** The answer to {@code intently/trace}. */
public record Trace(String id, String status, String error, String result, int omitted, List<Entry> entries) {
    public record Runs(List<Summary> runs) {}

    public record Summary(String id, String title, String started, double seconds, String status, int tokens) {}

    public record Entry(
            String name,
            String run,
            String position,
            Location location,
            boolean isStale,
            double seconds,
            List<Message> messages,
            String reply,
            String reasoning,
            String value,
            String error,
            String node,
            List<String> retries,
            boolean isReused) {}

    public record Message(String role, String text) {}
}

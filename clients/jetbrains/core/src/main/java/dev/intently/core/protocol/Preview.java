package dev.intently.core.protocol;

import java.util.List;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** The answer to {@code intently/preview}. {@code current} is null if there is no step. */
public record Preview(String title, List<Step> steps, Prompt current, List<Sample> samples) {
    public record Params(String uri, Position position) {}

    public record Step(String name, String run, Range range, List<String> reads, boolean isCurrent, String skip) {}

    public record Prompt(
            String name,
            List<String> models,
            String position,
            List<Message> messages,
            List<String> notes,
            Integer tokens,
            Integer window,
            String text,
            String curl,
            String copyWarning) {}

    public record Message(String role, List<Piece> pieces) {}

    public record Piece(String text, String origin, String label, Location location) {}

    public record Sample(String name, String label, String text) {}
}

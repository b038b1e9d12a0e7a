package dev.intently.core.protocol;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.jsonrpc.services.JsonSegment;

/** What the server asks of an editor beyond standard LSP. */
@JsonSegment("intently")
public interface EditorRequests {
    /** The value of {@code capabilities.experimental} that announces them. */
    Map<String, Map<String, Boolean>> CAPABILITIES = Map.of(
            "intently",
            Stream.of(
                            "input",
                            "confirm",
                            "clipboard",
                            "showResult",
                            "reviewEdit",
                            "output",
                            "stream",
                            "changed",
                            "quietMessages")
                    .collect(Collectors.toMap(name -> name, name -> true)));

    record Input(String title, String prompt, String value) {}

    record Confirm(String message, String detail, String accept) {}

    record Text(String text) {}

    record Review(String title, String before, String after) {}

    record Result(String title, String text, String plain, String run) {}

    record RunText(String run, String title, String text) {}

    record Change(String what) {}

    @JsonRequest
    CompletableFuture<String> input(Input params);

    @JsonRequest
    CompletableFuture<Boolean> confirm(Confirm params);

    @JsonRequest
    CompletableFuture<String> readClipboard(Object nothing);

    @JsonRequest
    CompletableFuture<Void> writeClipboard(Text params);

    @JsonRequest
    CompletableFuture<Boolean> reviewEdit(Review params);

    @JsonRequest
    CompletableFuture<Void> showResult(Result params);

    @JsonNotification
    void output(RunText params);

    @JsonNotification
    void stream(RunText params);

    @JsonNotification
    void changed(Change params);
}

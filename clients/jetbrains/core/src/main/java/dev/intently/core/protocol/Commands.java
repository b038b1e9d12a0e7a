package dev.intently.core.protocol;

import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.Range;

/** The server's commands. */
public final class Commands {
    private Commands() {}

    /** Builds the command that runs a pipeline. Each range ends at its caret. An older server reads only `range`. */
    public static ExecuteCommandParams run(String name, String uri, List<Range> ranges) {
        return command("run", Map.of("name", name, "uri", uri, "range", ranges.get(0), "ranges", ranges));
    }

    public static ExecuteCommandParams cancel() {
        return command("cancel");
    }

    public static ExecuteCommandParams cloneGroup(String name) {
        return command("clone", name);
    }

    public static ExecuteCommandParams askForSample(String uri, String name) {
        return command("setSample", Map.of("uri", uri, "name", name));
    }

    public static ExecuteCommandParams runAgain(String id) {
        return command("runAgain", Map.of("id", id));
    }

    public static ExecuteCommandParams saveCase(String id) {
        return command("saveCase", Map.of("id", id));
    }

    private static ExecuteCommandParams command(String name, Object... arguments) {
        return new ExecuteCommandParams("intently." + name, List.of(arguments));
    }
}

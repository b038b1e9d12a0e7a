package dev.intently.core;

import dev.intently.core.connection.DocumentUris;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says how the IDE starts our debugger, and what it launches. */
public final class Debugging {
    private Debugging() {}

    public static boolean accepts(String fileName) {
        return DocumentUris.isMapped(fileName);
    }

    public static List<String> command(Path executable) {
        return List.of(executable.toString(), "debug", "--stdio");
    }

    /** Any argument may be null or empty. LSP4IJ adds a key of its own, so the map can be changed. */
    public static Map<String, Object> launch(String file, String workingFolder, String projectFolder) {
        Map<String, Object> launch = new HashMap<>(Map.of("type", Plugin.SERVER_ID, "request", "launch"));
        launch.put("program", file);
        Stream.of(workingFolder, projectFolder)
                .filter(folder -> folder != null && !folder.isBlank())
                .findFirst()
                .ifPresent(folder -> launch.put("cwd", folder));
        return launch;
    }
}

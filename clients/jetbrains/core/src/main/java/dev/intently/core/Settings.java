package dev.intently.core;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The user's settings. They are never read from a project, which could otherwise choose the executable. */
public record Settings(
        String serverPath,
        String pythonPath,
        boolean confirmReplace,
        boolean codeLenses,
        boolean traces,
        List<String> hiddenHints,
        List<String> ignore) {
    public static final Settings DEFAULT = new Settings("", "", false, true, true, List.of(), List.of());
    private static final Gson GSON = new Gson();

    public Settings {
        serverPath = Objects.requireNonNullElse(serverPath, "").strip();
        pythonPath = Objects.requireNonNullElse(pythonPath, "").strip();
        hiddenHints = Objects.requireNonNullElse(hiddenHints, List.of());
        ignore = Objects.requireNonNullElse(ignore, List.of());
    }

    /** Parses stored settings. Returns the defaults if nothing usable was stored. */
    public static Settings fromJson(String stored) {
        try {
            return Objects.requireNonNullElse(GSON.fromJson(stored, Settings.class), DEFAULT);
        } catch (JsonParseException damaged) {
            return DEFAULT;
        }
    }

    public String toJson() {
        return GSON.toJson(this);
    }

    /** The configuration as the server reads it. */
    public JsonObject forServer() {
        var hints = hiddenHints.stream().distinct().collect(Collectors.toMap(kind -> kind, kind -> false));
        var section = Map.of(
                "confirmReplace",
                confirmReplace,
                "codeLenses",
                codeLenses,
                "traces",
                traces,
                "inlayHints",
                hints,
                "ignore",
                ignore);
        return GSON.toJsonTree(Map.of("intently", section)).getAsJsonObject();
    }
}

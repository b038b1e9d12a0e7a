package dev.intently.core.connection;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Says which documents are the same, and which are written in our languages. */
public final class DocumentUris {
    /** The endings that plugin.xml maps to the server. */
    public static final List<String> MAPPED_ENDINGS = List.of(".ibci", ".yaml", ".yml");

    private static final Pattern START = Pattern.compile("^file:/+([A-Za-z]:)?");

    private DocumentUris() {}

    public static boolean isMapped(String uri) {
        return MAPPED_ENDINGS.stream().anyMatch(uri.toLowerCase(Locale.ROOT)::endsWith);
    }

    /** Returns a normal form, which is the same for {@code file:/C:/a b} and {@code file:///c%3A/a%20b}. */
    public static String key(String uri) {
        String decoded = URLDecoder.decode(uri.replace("+", "%2B"), StandardCharsets.UTF_8);
        return START.matcher(decoded)
                .replaceFirst(
                        start -> "/" + Objects.toString(start.group(1), "").toLowerCase(Locale.ROOT));
    }
}

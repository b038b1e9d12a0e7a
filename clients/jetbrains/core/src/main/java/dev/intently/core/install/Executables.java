package dev.intently.core.install;

import dev.intently.core.Problem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs. Only absolute paths are used, because a relative one could lead into the project. */
final class Executables {
    static final boolean IS_WINDOWS = File.separatorChar == '\\';

    private Executables() {}

    private static Path home(Map<String, String> environment) {
        return Path.of(environment.getOrDefault(IS_WINDOWS ? "USERPROFILE" : "HOME", System.getProperty("user.home")));
    }

    static Path in(Path folder, String name) {
        return folder.resolve(IS_WINDOWS ? name + ".exe" : name);
    }

    private static Optional<Path> absolute(String path) {
        try {
            return Optional.of(Path.of(path)).filter(Path::isAbsolute);
        } catch (InvalidPathException malformed) {
            return Optional.empty();
        }
    }

    static boolean canRun(Path path) {
        return Files.isRegularFile(path) && Files.isExecutable(path);
    }

    /** Returns empty for an empty setting. A wrong one throws a {@link Problem}, so that no other program runs. */
    static Optional<Path> inSetting(String name, String setting, Map<String, String> environment) {
        if (setting.isEmpty()) {
            return Optional.empty();
        }
        boolean isInHome = setting.startsWith("~/") || setting.startsWith("~\\");
        Optional<Path> path = absolute(isInHome ? home(environment) + setting.substring(1) : setting);
        if (path.filter(Executables::canRun).isEmpty()) {
            throw new Problem(
                    "The %s in Settings | Tools | intently is \"%s\", which is not %s. Correct it, or clear it."
                            .formatted(name, setting, path.isEmpty() ? "an absolute path" : "an executable file"));
        }
        return path;
    }

    /** Every program of that name on PATH, then in {@code ~/.local/bin}. */
    static Stream<Path> named(String name, Map<String, String> environment) {
        String path = environment.getOrDefault("PATH", environment.getOrDefault("Path", ""));
        Stream<Path> folders = Stream.of(path.split(File.pathSeparator)).flatMap(entry -> absolute(entry).stream());
        return Stream.concat(folders, Stream.of(home(environment).resolve(".local/bin")))
                .map(folder -> in(folder, name))
                .filter(Executables::canRun);
    }
}

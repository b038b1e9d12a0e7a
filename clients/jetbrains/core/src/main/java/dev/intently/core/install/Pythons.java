package dev.intently.core.install;

import dev.intently.core.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a Python that can make the server's environment. */
final class Pythons {
    // The newest release is tried late, because compiled packages take months to support it.
    private static final List<String> NAMES =
            List.of("python3.13", "python3.12", "python3.11", "python3", "python", "python3.14", "py");
    // Debian's Python has no ensurepip, and so makes no environment, until python3-venv is installed.
    private static final String PROBE =
            "import sys; sys.version_info >= (3, 11) or sys.exit('it is Python ' + sys.version.split()[0]);"
                    + " import venv, ensurepip";

    private Pythons() {}

    /** Finds a suitable Python. If the user has chosen one, only that one is tried. */
    static Path find(Optional<Path> chosen, Programs programs) throws InterruptedException {
        Stream<Path> onPath = NAMES.stream().flatMap(name -> Executables.named(name, programs.environment()));
        List<String> tried = new ArrayList<>();
        for (Path python : chosen.map(List::of).orElseGet(onPath::toList)) {
            try {
                Programs.Exit exit = programs.run(Duration.ofSeconds(30), python.toString(), "-I", "-c", PROBE);
                if (exit.isSuccess()) {
                    return python;
                }
                tried.add(python + ": " + exit.output().substring(exit.output().lastIndexOf('\n') + 1));
            } catch (IOException error) {
                tried.add(python + ": " + error.getMessage());
            }
        }
        throw new Problem("The intently server needs Python 3.11 or later, with its venv module. Install that, or name"
                + " one in Settings | Tools | intently.\n"
                + (tried.isEmpty()
                        ? "None of these is on PATH: " + String.join(", ", NAMES) + "."
                        : "Tried:\n" + String.join("\n", tried)));
    }
}

package dev.intently.core.install;

import dev.intently.core.Platform;
import dev.intently.core.Problem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The virtual environment that holds the plugin's wheel. Each wheel gets a new one, named by its hash. */
public final class OwnEnvironment {
    private static final String PREFIX = "server-";
    private static final String FINISHED = "finished";
    private static final Duration STEP_LIMIT = Duration.ofMinutes(30);
    private static final int POLL_MILLISECONDS = 200;
    // A file lock keeps out other processes, but not this IDE's other projects.
    private static final Semaphore INSTALLING = new Semaphore(1);

    private final Path wheel;
    private final Path root;
    private final Path folder;

    public OwnEnvironment(Path wheelFolder, Path root) {
        try (Stream<Path> files = Files.list(wheelFolder)) {
            wheel = files.filter(file -> file.toString().endsWith(".whl"))
                    .findAny()
                    .orElseThrow();
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(wheel));
            this.root = root;
            folder = root.resolve(PREFIX + HexFormat.of().formatHex(hash, 0, 6));
        } catch (IOException | NoSuchAlgorithmException | NoSuchElementException error) {
            throw new Problem("The plugin has no readable server in " + wheelFolder + ". Install the plugin again.");
        }
    }

    /** The server's executable. It is empty until an installation has finished. */
    public Optional<Path> executable() {
        boolean isWhole = Files.exists(folder.resolve(FINISHED)) && Executables.canRun(program("python"));
        return Optional.of(program("intently")).filter(path -> isWhole && Executables.canRun(path));
    }

    /** Whether the user agreed to an installation that has since become outdated or broken. */
    public boolean wasInstalledBefore() {
        return environments().stream().anyMatch(one -> Files.exists(one.resolve(FINISHED)));
    }

    /** Installs the server. The server adds the built-in model's engine itself, with the environment's pip. */
    public void install(Optional<Path> python, Map<String, String> environment, Platform.Progress progress)
            throws IOException, InterruptedException {
        var programs = new Programs(Files.createDirectories(root), environment, progress);
        while (!INSTALLING.tryAcquire(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
            programs.stopIfCancelled();
        }
        try (var lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            while (lock.tryLock() == null) {
                programs.stopIfCancelled();
                Thread.sleep(POLL_MILLISECONDS);
            }
            if (executable().isEmpty()) {
                build(python, programs);
                environments().stream().filter(other -> !other.equals(folder)).forEach(OwnEnvironment::remove);
            }
        } finally {
            INSTALLING.release();
        }
    }

    private void build(Optional<Path> chosenPython, Programs programs) throws IOException, InterruptedException {
        String python = Pythons.find(chosenPython, programs).toString();
        Files.deleteIfExists(folder.resolve(FINISHED));
        require(programs, "Making an environment", python, "-I", "-m", "venv", "--clear", folder.toString());
        require(programs, "Installing the server", pipInstall());
        require(programs, "Starting the server", program("intently").toString(), "--version");
        Files.createFile(folder.resolve(FINISHED));
    }

    private String[] pipInstall() {
        String python = program("python").toString();
        String file = wheel.toString();
        return new String[] {
            python, "-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--prefer-binary", file
        };
    }

    private static void require(Programs programs, String title, String... command)
            throws IOException, InterruptedException {
        programs.progress().say(title);
        Programs.Exit exit = programs.run(STEP_LIMIT, command);
        if (!exit.isSuccess()) {
            throw new Problem(title + " failed:\n" + exit.output());
        }
    }

    private Path program(String name) {
        return Executables.in(folder.resolve(Executables.IS_WINDOWS ? "Scripts" : "bin"), name);
    }

    private List<Path> environments() {
        File[] found = root.toFile().listFiles((parent, name) -> name.startsWith(PREFIX));
        return found == null ? List.of() : Stream.of(found).map(File::toPath).toList();
    }

    private static void remove(Path tree) {
        try (Stream<Path> paths = Files.walk(tree)) {
            paths.sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (IOException | UncheckedIOException inUse) {
            // The next installation tries again.
        }
    }
}

package dev.intently;

import static dev.intently.support.Screen.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.intently.core.Notice;
import dev.intently.core.Settings;
import dev.intently.support.InIde;
import dev.intently.support.TestIde;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class InstallTest extends InIde {
    private Path bin;

    /** A machine with nothing on PATH. */
    @BeforeEach
    void emptyPath() throws IOException {
        bin = Files.createDirectories(ide.home.resolve("bin"));
        ide.environment.put("PATH", bin.toString());
    }

    private Path script(String name, String body) throws IOException {
        Path script = TestIde.write(bin.resolve(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    /** pip keeps the machine's own configuration and cache. */
    private void addRealPython() throws IOException {
        System.getenv().forEach(ide.environment::putIfAbsent);
        ide.environment.keySet().removeIf(name -> name.matches("(VIBE|INTENTLY|XDG)_.*"));
        Path realHome = Path.of(System.getProperty("user.home"));
        for (String name : List.of(".config/pip", ".pip", ".cache/pip")) {
            if (Files.exists(realHome.resolve(name))) {
                Files.createDirectories(ide.home.resolve(name).getParent());
                Files.createSymbolicLink(ide.home.resolve(name), realHome.resolve(name));
            }
        }
        Stream<Path> pythons = Stream.of(System.getenv("PATH").split(":")).map(folder -> Path.of(folder, "python3"));
        script(
                "python3",
                "exec '%s' \"$@\""
                        .formatted(
                                pythons.filter(Files::isExecutable).findFirst().orElseThrow()));
    }

    private void agree() {
        ide.select(LOG, "disk");
        ide.notice("needs its server").remedy().action().run();
    }

    private void awaitInstallation() {
        Awaitility.await().atMost(Duration.ofMinutes(12)).until(() -> ide.notices.stream()
                .anyMatch(notice -> notice.text().matches("(?s).*(is|was not) installed.*")));
        assertThat(ide.notices.get(ide.notices.size() - 1).text()).isEqualTo("The intently server is installed.");
    }

    private void setServerPath(String path) {
        ide.settings = new Settings(path, "", false, true, true, List.of(), List.of());
    }

    @Test
    void theSettingComesBeforePathAndNeverFallsBack() throws IOException {
        Path onPath = script("intently", "");
        Path chosen = script("chosen", "");
        assertThat(ide.plugin.access().executable()).isEqualTo(onPath);
        setServerPath(" ~/bin/chosen ");
        assertThat(ide.plugin.access().executable()).isEqualTo(chosen);
        setServerPath("bin/chosen");
        assertThatThrownBy(ide.plugin.access()::executable).hasMessageContaining("not an absolute path");
        setServerPath(bin.toString());
        assertThatThrownBy(ide.plugin.access()::executable).hasMessageContaining("not an executable file");
    }

    @Test
    void aRelativeFolderOnPathIsNotSearched() throws IOException {
        script("intently", "");
        ide.environment.put("PATH", Path.of("").toAbsolutePath().relativize(bin).toString());
        assertThatThrownBy(ide.plugin.access()::executable).hasMessageContaining("not installed");
    }

    @Test
    void openingFilesAsksOnceAndInstallsNothing() {
        assertThat(List.of(
                        ide.plugin.access().servesFiles(), ide.plugin.access().servesFiles()))
                .containsOnly(false);
        assertThat(ide.notices)
                .singleElement()
                .matches(notice -> notice.remedy().label().equals("Install"));
        assertThat(ide.dataFolder()).doesNotExist();
    }

    @Test
    void withNoUsablePythonItSaysWhatWasTried() throws IOException {
        agree();
        Notice none = ide.notice("None of these is on PATH: python3.13,");
        Path old = script("python", "echo it is Python 3.8.10 >&2; exit 1");
        none.remedy().action().run();
        assertThat(ide.notice("Tried:").text()).contains("Python 3.11 or later", old + ": it is Python 3.8.10");
    }

    @Test
    void cancellingEndsTheProgramThatIsRunning() throws IOException {
        Path pid = ide.home.resolve("pid");
        Path slow = script("slow", "echo $$ > '%s'; exec /bin/sleep 100".formatted(pid));
        ide.settings = new Settings("", slow.toString(), false, true, true, List.of(), List.of());
        agree();
        eventually(() -> assertThat(pid).isNotEmptyFile());
        ide.isCancelled = true;
        ide.notice("was cancelled");
        assertThat(ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())))
                .isEmpty();
    }

    @Test
    void aFailedInstallationShowsWhatPipSaid() throws IOException {
        addRealPython();
        ide.pluginFolder = ide.home.resolve("plugin");
        TestIde.write(ide.pluginFolder.resolve("server/intently-1-py3-none-any.whl"), "damaged");
        agree();
        assertThat(ide.notice("was not installed").text()).contains("Installing the server failed", "invalid");
        assertThatThrownBy(ide.plugin.access()::executable).hasMessageContaining("not installed");
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void aHalfFinishedInstallationIsDoneAgainAndThenRunsAPipeline() throws IOException {
        addRealPython();
        agree();
        eventually(() -> assertThat(ide.installSteps).contains("Installing the server"));
        ide.isCancelled = true;
        Notice cancelled = ide.notice("was cancelled");
        assertThatThrownBy(ide.plugin.access()::executable).hasMessageContaining("not installed");

        ide.isCancelled = false;
        cancelled.remedy().action().run();
        awaitInstallation();
        Path environment = ide.plugin.access().executable().getParent().getParent();
        assertThat(environment).hasParent(ide.dataFolder());
        // The server needs this pip to add the engine later.
        assertThat(environment.resolve("bin/pip")).isExecutable();
        try (Stream<Path> files = Files.walk(environment)) {
            assertThat(files.filter(file -> file.endsWith("xllamacpp"))).isEmpty();
        }
        run(echo("replace"));
        expectLog("first\n文本😋 DISK full\n");
    }

    @Test
    void aNewWheelIsInstalledUnasked() throws IOException {
        // Stands for Python and pip.
        script(
                "python3",
                """
        PATH=/usr/bin:/bin
        case "$*" in
        *"-m venv"*) mkdir -p "$5/bin" && cp "$0" "$5/bin/python" ;;
        *"-m pip"*) cp "$0" "$(dirname "$0")/intently" ;;
        esac""");
        Path outdated = TestIde.write(ide.dataFolder().resolve("server-of-an-earlier-wheel/finished"), "")
                .getParent();
        assertThat(ide.plugin.access().servesFiles()).isFalse();
        ide.notice("The intently server is installed.");
        assertThat(ide.plugin.access().executable()).startsWith(ide.dataFolder());
        assertThat(outdated).doesNotExist();
    }
}

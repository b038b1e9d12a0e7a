package dev.intently.core.install;

import dev.intently.core.Notice;
import dev.intently.core.Platform;
import dev.intently.core.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.lsp4j.MessageType;

/** Finds the server, or installs it with the user's consent. */
public final class ServerSupply {
    private final Platform platform;
    private final AtomicBoolean isInstalling = new AtomicBoolean();
    private OwnEnvironment own;

    public ServerSupply(Platform platform) {
        this.platform = platform;
    }

    /** Looks in the setting, then in our own installation, then on PATH. Returns empty if none has a server. */
    public Optional<Path> find() {
        Optional<Path> chosen =
                Executables.inSetting("server", platform.settings().serverPath(), platform.environment());
        if (chosen.isPresent()) {
            return chosen;
        }
        if (own().wasInstalledBefore()) {
            return own().executable();
        }
        return Executables.named("intently", platform.environment()).findFirst();
    }

    /** Installs the server. It asks before the first installation, and that consent also covers updates. */
    public void provide() {
        if (isInstalling.get()) {
            platform.announce(new Notice(MessageType.Info, "The intently server is still being installed."));
        } else if (own().wasInstalledBefore()) {
            install();
        } else {
            String offer = "intently needs its server. Install it in a Python environment of its own, in "
                    + platform.dataFolder()
                    + "? That takes Python 3.11 or later, packages from PyPI, and about 165 MB.";
            platform.announce(new Notice(MessageType.Info, offer, new Notice.Remedy("Install", this::install)));
        }
    }

    private void install() {
        if (isInstalling.compareAndSet(false, true)) {
            platform.inBackground("Installing the intently server", this::installNow);
        }
    }

    private void installNow(Platform.Progress progress) {
        Notice outcome;
        try {
            Optional<Path> python =
                    Executables.inSetting("Python", platform.settings().pythonPath(), platform.environment());
            own().install(python, platform.environment(), progress);
            platform.restartServer();
            outcome = new Notice(MessageType.Info, "The intently server is installed.");
        } catch (CancellationException | InterruptedException stopped) {
            outcome = unfinished(MessageType.Info, "The installation was cancelled.");
        } catch (IOException | Problem error) {
            outcome = unfinished(MessageType.Error, "The server was not installed. " + error.getMessage());
        } finally {
            isInstalling.set(false);
        }
        platform.announce(outcome);
    }

    private Notice unfinished(MessageType type, String text) {
        return new Notice(type, text, new Notice.Remedy("Try again", this::install));
    }

    private synchronized OwnEnvironment own() {
        if (own == null) {
            own = new OwnEnvironment(platform.pluginFolder().resolve("server"), platform.dataFolder());
        }
        return own;
    }
}

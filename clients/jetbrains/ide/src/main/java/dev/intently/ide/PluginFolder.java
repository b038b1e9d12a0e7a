package dev.intently.ide;

import com.intellij.openapi.application.PathManager;
import java.nio.file.Path;
import java.util.Objects;

/** Where the plugin is installed. */
public final class PluginFolder {
    private PluginFolder() {}

    /** Finds the folder from our jar, which is in its {@code lib} folder. */
    public static Path path() {
        return Path.of(Objects.requireNonNull(PathManager.getJarPathForClass(PluginFolder.class)))
                .getParent()
                .getParent();
    }
}

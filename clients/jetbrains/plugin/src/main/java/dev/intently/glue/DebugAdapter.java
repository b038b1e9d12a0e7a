package dev.intently.glue;

import com.intellij.execution.ExecutionException;
import com.intellij.execution.configurations.GeneralCommandLine;
import com.intellij.execution.configurations.RunConfigurationOptions;
import com.intellij.execution.process.ProcessHandler;
import com.intellij.execution.runners.ExecutionEnvironment;
import com.intellij.openapi.fileTypes.FileType;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import com.redhat.devtools.lsp4ij.dap.DebugMode;
import com.redhat.devtools.lsp4ij.dap.configurations.options.FileOptionConfigurable;
import com.redhat.devtools.lsp4ij.dap.configurations.options.WorkingDirectoryConfigurable;
import com.redhat.devtools.lsp4ij.dap.definitions.DebugAdapterServerDefinition;
import com.redhat.devtools.lsp4ij.dap.descriptors.DebugAdapterDescriptor;
import com.redhat.devtools.lsp4ij.dap.descriptors.ServerReadyConfig;
import dev.intently.core.Debugging;
import dev.intently.core.Problem;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** One process of our debugger. */
final class DebugAdapter extends DebugAdapterDescriptor {
    private final RunConfigurationOptions chosen;
    private final Project owner;

    DebugAdapter(
            RunConfigurationOptions options, ExecutionEnvironment environment, DebugAdapterServerDefinition server) {
        super(options, environment, server);
        chosen = options;
        owner = environment.getProject();
    }

    @Override
    public ProcessHandler startServer() throws ExecutionException {
        try {
            Path executable = ProjectPlatform.of(owner).plugin().access().executable();
            // Like the language server, it does not start in the project.
            return startServer(new GeneralCommandLine(Debugging.command(executable))
                    .withWorkDirectory(executable.getParent().toFile())
                    .withCharset(StandardCharsets.UTF_8));
        } catch (Problem problem) {
            throw new ExecutionException(problem.getMessage());
        }
    }

    @Override
    public Map<String, Object> getDapParameters() {
        return Debugging.launch(
                ((FileOptionConfigurable) chosen).getFile(),
                ((WorkingDirectoryConfigurable) chosen).getWorkingDirectory(),
                owner.getBasePath());
    }

    @Override
    public ServerReadyConfig getServerReadyConfig(DebugMode mode) {
        return new ServerReadyConfig(0);
    }

    @Override
    public FileType getFileType() {
        return null;
    }

    @Override
    public boolean isDebuggableFile(VirtualFile file, Project project) {
        return Debugging.accepts(file.getName());
    }
}

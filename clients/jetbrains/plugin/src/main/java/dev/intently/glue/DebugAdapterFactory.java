package dev.intently.glue;

import com.intellij.execution.configurations.RunConfigurationOptions;
import com.intellij.execution.runners.ExecutionEnvironment;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import com.redhat.devtools.lsp4ij.dap.descriptors.DebugAdapterDescriptor;
import com.redhat.devtools.lsp4ij.dap.descriptors.DebugAdapterDescriptorFactory;
import dev.intently.core.Debugging;

/** Registers our debugger with LSP4IJ. */
public final class DebugAdapterFactory extends DebugAdapterDescriptorFactory {
    @Override
    public DebugAdapterDescriptor createDebugAdapterDescriptor(
            RunConfigurationOptions options, ExecutionEnvironment environment) {
        return new DebugAdapter(options, environment, getServerDefinition());
    }

    @Override
    public boolean isDebuggableFile(VirtualFile file, Project project) {
        return Debugging.accepts(file.getName());
    }
}

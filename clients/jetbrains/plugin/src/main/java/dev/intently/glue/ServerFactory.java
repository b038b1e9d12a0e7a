package dev.intently.glue;

import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import com.redhat.devtools.lsp4ij.LanguageServerFactory;
import com.redhat.devtools.lsp4ij.client.LanguageClientImpl;
import com.redhat.devtools.lsp4ij.client.features.LSPClientFeatures;
import com.redhat.devtools.lsp4ij.server.DefaultLauncherBuilder;
import com.redhat.devtools.lsp4ij.server.StreamConnectionProvider;
import dev.intently.core.connection.OrderedMessages;
import dev.intently.core.protocol.IntentlyServer;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.services.LanguageServer;

/** The entry point for LSP4IJ. For each start it makes a process, and then a client. */
public final class ServerFactory implements LanguageServerFactory {
    @Override
    public StreamConnectionProvider createConnectionProvider(Project project) {
        return new ServerProcess(ProjectPlatform.of(project).plugin().access());
    }

    @Override
    public LanguageClientImpl createLanguageClient(Project project) {
        return new Client(project, ProjectPlatform.of(project));
    }

    @Override
    public Class<? extends LanguageServer> getServerInterface() {
        return IntentlyServer.class;
    }

    @Override
    public LSPClientFeatures createClientFeatures() {
        return new LSPClientFeatures() {
            @Override
            public boolean isEnabled(VirtualFile file) {
                return ProjectPlatform.of(getProject()).plugin().access().servesFiles();
            }

            @Override
            public <S extends LanguageServer> Launcher.Builder<S> createLauncherBuilder() {
                return new DefaultLauncherBuilder<S>(this) {
                    @Override
                    protected MessageConsumer wrapMessageConsumer(MessageConsumer consumer) {
                        return OrderedMessages.through(inner -> super.wrapMessageConsumer(inner), consumer);
                    }
                };
            }

            /** A pipeline also runs on other files, which LSP4IJ does not know about. */
            @Override
            public boolean keepServerAlive() {
                return true;
            }
        };
    }
}

package dev.intently.glue;

import com.intellij.execution.configurations.GeneralCommandLine;
import com.intellij.openapi.vfs.VirtualFile;
import com.redhat.devtools.lsp4ij.server.CannotStartProcessException;
import com.redhat.devtools.lsp4ij.server.OSProcessStreamConnectionProvider;
import dev.intently.core.Problem;
import dev.intently.core.ServerAccess;
import dev.intently.core.connection.Session;
import dev.intently.core.protocol.EditorRequests;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.services.LanguageServer;

/** One server process. It reports its messages and its end to its session. */
final class ServerProcess extends OSProcessStreamConnectionProvider {
    private final ServerAccess access;
    private final Session session;

    ServerProcess(ServerAccess access) {
        this.access = access;
        session = access.connection().begin();
        addUnexpectedServerStopHandler(session::end);
    }

    @Override
    public void start() throws CannotStartProcessException {
        try {
            Path executable = access.executable();
            // It does not start in the project, where a relative PATH or PYTHONPATH entry would find untrusted files.
            setCommandLine(new GeneralCommandLine(executable.toString(), "serve")
                    .withWorkDirectory(executable.getParent().toFile())
                    .withCharset(StandardCharsets.UTF_8));
            super.start();
        } catch (Problem | CannotStartProcessException error) {
            session.end();
            throw new CannotStartProcessException(error.getMessage());
        }
    }

    @Override
    public void stop() {
        session.end();
        super.stop();
    }

    @Override
    public Object getExperimentalFeaturesPOJO() {
        return EditorRequests.CAPABILITIES;
    }

    @Override
    public void handleMessage(Message message, LanguageServer server, VirtualFile root) {
        session.sent().observe(message);
    }
}

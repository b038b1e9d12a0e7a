package dev.intently.support;

import dev.intently.core.Notice;
import dev.intently.core.ProgressText;
import dev.intently.core.connection.Session;
import dev.intently.core.protocol.EditorRequests;
import dev.intently.core.protocol.IntentlyServer;
import dev.intently.ide.VersionedEdits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.lsp4j.ApplyWorkspaceEditParams;
import org.eclipse.lsp4j.ApplyWorkspaceEditResponse;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.ConfigurationParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.ProgressParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ShowDocumentParams;
import org.eclipse.lsp4j.ShowDocumentResult;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.WorkDoneProgressCreateParams;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.services.JsonDelegate;
import org.eclipse.lsp4j.services.LanguageClient;

/** A real server behind real lsp4j, wired to the plugin as the classes in glue wire it. */
public final class ServerLink implements LanguageClient {
    public final List<Diagnostic> diagnostics = new CopyOnWriteArrayList<>();
    public final List<ProgressParams> progress = new CopyOnWriteArrayList<>();
    public final List<Boolean> editsApplied = new CopyOnWriteArrayList<>();
    public final Session session;
    public final Process process;
    public final IntentlyServer server;
    private final TestIde ide;
    private final EditorRequests answers;

    ServerLink(TestIde ide) throws IOException {
        this.ide = ide;
        session = ide.plugin.access().connection().begin();
        var builder = new ProcessBuilder(ide.plugin.access().executable().toString(), "serve");
        builder.environment().clear();
        builder.environment().putAll(ide.environment());
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        process.onExit().thenRun(session::end);
        answers = ide.plugin.answers(session);
        Launcher<IntentlyServer> launcher = new OrderedLauncherBuilder<IntentlyServer>()
                .setLocalService(this)
                .setRemoteInterface(IntentlyServer.class)
                .setInput(process.getInputStream())
                .setOutput(process.getOutputStream())
                .wrapMessages(consumer -> message -> {
                    // LSP4IJ 0.20.1 makes each message a task of its own, in both directions.
                    CompletableFuture.runAsync(() -> consumer.consume(message));
                    session.sent().observe(message);
                })
                .create();
        server = launcher.getRemoteProxy();
        launcher.startListening();
    }

    void initialize() throws IOException {
        String profile = Files.readString(Path.of("../../tests/support/lsp4ij_capabilities.json"));
        ClientCapabilities capabilities =
                new MessageJsonHandler(Map.of()).getGson().fromJson(profile, ClientCapabilities.class);
        capabilities.setExperimental(EditorRequests.CAPABILITIES);
        var params = new InitializeParams();
        params.setCapabilities(capabilities);
        params.setWorkspaceFolders(
                List.of(new WorkspaceFolder(ide.project.toUri().toString(), "project")));
        server.initialize(params).thenRun(() -> {
            server.initialized(new InitializedParams());
            ide.plugin.serverStarted(session, server);
        });
    }

    @JsonDelegate
    public EditorRequests editorRequests() {
        return answers;
    }

    @Override
    public CompletableFuture<ApplyWorkspaceEditResponse> applyEdit(ApplyWorkspaceEditParams params) {
        return CompletableFuture.supplyAsync(
                () -> {
                    ide.beforeNextEdit.getAndSet(() -> {}).run();
                    var response = VersionedEdits.apply(params.getEdit(), session.sent(), ide::document);
                    editsApplied.add(response.isApplied());
                    return response;
                },
                ide::later);
    }

    @Override
    public void showMessage(MessageParams params) {
        ide.announce(new Notice(params.getType(), params.getMessage()));
    }

    @Override
    public void notifyProgress(ProgressParams params) {
        progress.add(ProgressText.plain(params));
    }

    @Override
    public CompletableFuture<List<Object>> configuration(ConfigurationParams params) {
        return CompletableFuture.completedFuture(
                List.of(ide.settings().forServer().get("intently")));
    }

    @Override
    public void publishDiagnostics(PublishDiagnosticsParams params) {
        diagnostics.clear();
        diagnostics.addAll(params.getDiagnostics());
    }

    @Override
    public CompletableFuture<ShowDocumentResult> showDocument(ShowDocumentParams params) {
        ide.open(params.getUri(), params.getSelection().getStart());
        return CompletableFuture.completedFuture(new ShowDocumentResult(true));
    }

    @Override
    public CompletableFuture<Void> createProgress(WorkDoneProgressCreateParams params) {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> registerCapability(RegistrationParams params) {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> refreshCodeLenses() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> refreshInlayHints() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams params) {
        // On a slow machine a question comes late, and the server announces it first.
        MessageActionItem first = params.getActions().get(0);
        if (first.getTitle().matches("Answer|Review")) {
            return CompletableFuture.completedFuture(first);
        }
        throw new AssertionError("The plugin has its own questions: " + params.getMessage());
    }

    @Override
    public void logMessage(MessageParams params) {
        System.err.println(params.getMessage());
    }

    @Override
    public void telemetryEvent(Object event) {
        throw new AssertionError("The server sends no telemetry.");
    }
}

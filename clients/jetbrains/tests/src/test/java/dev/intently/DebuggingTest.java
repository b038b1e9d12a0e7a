package dev.intently;

import static org.assertj.core.api.Assertions.assertThat;

import dev.intently.core.Debugging;
import dev.intently.support.InIde;
import dev.intently.support.TestIde;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.lsp4j.debug.ConfigurationDoneArguments;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.ExitedEventArguments;
import org.eclipse.lsp4j.debug.InitializeRequestArguments;
import org.eclipse.lsp4j.debug.OutputEventArguments;
import org.eclipse.lsp4j.debug.ScopesArguments;
import org.eclipse.lsp4j.debug.SetExceptionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetVariableArguments;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StoppedEventArguments;
import org.eclipse.lsp4j.debug.launch.DSPLauncher;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.debug.services.IDebugProtocolServer;
import org.junit.jupiter.api.Test;

/** The real debugger behind lsp4j's client, which LSP4IJ uses. */
class DebuggingTest extends InIde {
    public static final class Events implements IDebugProtocolClient {
        final CompletableFuture<Integer> stoppedThread = new CompletableFuture<>();
        final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        final List<String> output = new CopyOnWriteArrayList<>();

        @Override
        public void stopped(StoppedEventArguments event) {
            stoppedThread.complete(event.getThreadId());
        }

        @Override
        public void output(OutputEventArguments event) {
            output.add(event.getOutput());
        }

        @Override
        public void exited(ExitedEventArguments event) {
            exitCode.complete(event.getExitCode());
            stoppedThread.completeExceptionally(new AssertionError("It ended with " + output));
        }
    }

    private static void answerTheCall(IDebugProtocolServer server, int thread, String text) {
        var stack = new StackTraceArguments();
        stack.setThreadId(thread);
        var scopes = new ScopesArguments();
        scopes.setFrameId(server.stackTrace(stack).join().getStackFrames()[0].getId());
        var reply = new SetVariableArguments();
        reply.setVariablesReference(server.scopes(scopes).join().getScopes()[0].getVariablesReference());
        reply.setName("reply");
        reply.setValue(text);
        server.setVariable(reply).join();
        var resume = new ContinueArguments();
        resume.setThreadId(thread);
        server.continue_(resume).join();
    }

    @Test
    void aCallIsAnsweredInTheDebugger() throws Exception {
        Path file = TestIde.write(
                ide.project.resolve("demo.yaml"),
                """
                version: 0.0.2
                name: demo
                about: A test
                actions: [{tag: tag_out, run: small, action: Greet me.}]
                """);
        var builder = new ProcessBuilder(Debugging.command(ide.plugin.access().executable()));
        builder.environment().clear();
        builder.environment().putAll(ide.environment());
        Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            var events = new Events();
            var launcher =
                    DSPLauncher.createClientLauncher(events, process.getInputStream(), process.getOutputStream());
            launcher.startListening();
            IDebugProtocolServer server = launcher.getRemoteProxy();
            server.initialize(new InitializeRequestArguments()).join();
            server.launch(Debugging.launch(file.toString(), "", ide.project.toString()))
                    .join();
            var filters = new SetExceptionBreakpointsArguments();
            filters.setFilters(new String[] {"modelCall"});
            server.setExceptionBreakpoints(filters).join();
            server.configurationDone(new ConfigurationDoneArguments()).join();

            answerTheCall(server, events.stoppedThread.get(), "你好 😋");

            assertThat(events.exitCode.get()).isZero();
            assertThat(events.output).contains("你好 😋\n");
            assertThat(ide.model.prompts).isEmpty();
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void theRunConfigurationsFolderComesBeforeTheProjects() {
        assertThat(Debugging.launch("a.ibci", "/chosen", "/project")).containsEntry("cwd", "/chosen");
        assertThat(Debugging.launch("a.ibci", null, "/project")).containsEntry("cwd", "/project");
        assertThat(Debugging.launch("a.ibci", " ", null)).doesNotContainKey("cwd");
    }
}

package dev.intently;

import static dev.intently.support.Screen.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.intently.core.connection.OrderedMessages;
import dev.intently.support.OrderedLauncherBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.junit.jupiter.api.Test;

/** Real lsp4j under a wrapper that makes each message a task of its own, as LSP4IJ 0.20.1 does. */
class MessageOrderTest {
    public interface Counter {
        @JsonNotification
        void count(Integer number);
    }

    private final List<Integer> counted = new CopyOnWriteArrayList<>();
    private final List<MessageConsumer> wrapped = new ArrayList<>();
    private final Deque<Runnable> newestFirst = new ArrayDeque<>();
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    private Launcher<Counter> launch(Launcher.Builder<Counter> builder, Executor tasks, byte[] input) {
        return builder.setLocalService((Counter) counted::add)
                .setRemoteInterface(Counter.class)
                .setInput(new ByteArrayInputStream(input))
                .setOutput(written)
                .wrapMessages(consumer -> {
                    wrapped.add(consumer);
                    return message -> CompletableFuture.runAsync(() -> consumer.consume(message), tasks);
                })
                .create();
    }

    private void send(Launcher.Builder<Counter> builder, Executor tasks, List<Integer> numbers) {
        numbers.forEach(launch(builder, tasks, new byte[0]).getRemoteProxy()::count);
        runTasks();
    }

    private List<Integer> receive(Launcher.Builder<Counter> builder, Executor tasks) throws Exception {
        counted.clear();
        launch(builder, tasks, written.toByteArray()).startListening().get();
        runTasks();
        return counted;
    }

    private void runTasks() {
        while (!newestFirst.isEmpty()) {
            newestFirst.pop().run();
        }
    }

    @Test
    void withoutOurQueueTheWrapperChangesTheOrder() throws Exception {
        send(new Launcher.Builder<>(), newestFirst::push, List.of(1, 2, 3));
        assertThat(receive(new Launcher.Builder<>(), Runnable::run)).containsExactly(3, 2, 1);
    }

    @Test
    void messagesAreWrittenInOrderAndNotByTheCaller() throws Exception {
        Counter remote = launch(new OrderedLauncherBuilder<>(), newestFirst::push, new byte[0])
                .getRemoteProxy();
        List.of(1, 2, 3).forEach(remote::count);
        assertThat(written.size()).isZero();
        runTasks();
        assertThat(receive(new Launcher.Builder<>(), Runnable::run)).containsExactly(1, 2, 3);
    }

    @Test
    void messagesAreHandledInOrder() throws Exception {
        send(new Launcher.Builder<>(), Runnable::run, List.of(1, 2, 3));
        assertThat(receive(new OrderedLauncherBuilder<>(), newestFirst::push)).containsExactly(1, 2, 3);
    }

    @Test
    void aBurstKeepsItsOrderOnManyThreads() throws Exception {
        List<Integer> numbers = IntStream.range(0, 2000).boxed().toList();
        var pool = new ForkJoinPool(8);
        send(new OrderedLauncherBuilder<>(), pool, numbers);
        eventually(() -> assertThat(pool.isQuiescent()).isTrue());
        receive(new OrderedLauncherBuilder<>(), pool);
        eventually(() -> assertThat(counted).isEqualTo(numbers));
        pool.shutdown();
    }

    @Test
    void theWrapperCanStillTellTheDirection() {
        launch(new OrderedLauncherBuilder<>(), Runnable::run, new byte[0]);
        assertThat(wrapped.get(0)).isInstanceOf(StreamMessageConsumer.class);
        assertThat(wrapped.get(1)).isInstanceOf(RemoteEndpoint.class);
    }

    @Test
    void aFailureIsReportedAndHoldsBackNoLaterMessage() {
        List<Message> received = new ArrayList<>();
        MessageConsumer ordered = OrderedMessages.through(
                consumer -> message -> newestFirst.push(() -> consumer.consume(message)), message -> {
                    received.add(message);
                    throw new IllegalStateException("failure " + received.size());
                });
        ordered.consume(new NotificationMessage());
        ordered.consume(new NotificationMessage());
        assertThatThrownBy(newestFirst.pop()::run).hasMessage("failure 1");
        assertThat(received).hasSize(2);
    }
}

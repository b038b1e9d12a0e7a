package dev.intently.core.connection;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.messages.Message;

/**
 * Keeps the messages of one direction in order. LSP4IJ 0.20.1 hands each to a pool of threads, where one can overtake
 * another. We queue a message before LSP4IJ sees it, and whichever of its tasks runs first delivers the queue.
 */
public final class OrderedMessages {
    private final Queue<Message> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean isDelivering = new AtomicBoolean();
    private final MessageConsumer receiver;

    private OrderedMessages(MessageConsumer receiver) {
        this.receiver = receiver;
    }

    /** Returns a consumer whose messages pass the wrapper, and reach the receiver one at a time and in order. */
    public static MessageConsumer through(UnaryOperator<MessageConsumer> wrapper, MessageConsumer receiver) {
        var messages = new OrderedMessages(receiver);
        MessageConsumer wrapped = wrapper.apply(messages.standIn());
        return message -> {
            messages.queue.add(message);
            wrapped.consume(message);
        };
    }

    /** LSP4IJ tells the direction from the consumer's class, for its trace and for its choice of thread. */
    private MessageConsumer standIn() {
        if (receiver instanceof RemoteEndpoint endpoint) {
            return new RemoteEndpoint(endpoint, endpoint) {
                @Override
                public void consume(Message message) {
                    deliver();
                }
            };
        }
        return new StreamMessageConsumer(null) {
            @Override
            public void consume(Message message) {
                deliver();
            }
        };
    }

    /** Other tasks return at once instead of waiting, so a full pipe holds only one of the pool's threads. */
    private void deliver() {
        RuntimeException failure = null;
        while (!queue.isEmpty() && isDelivering.compareAndSet(false, true)) {
            try {
                Message next = queue.poll();
                if (next != null) {
                    receiver.consume(next);
                }
            } catch (RuntimeException error) {
                // The tasks of later messages may have returned already, so this one must go on.
                failure = failure == null ? error : failure;
            } finally {
                isDelivering.set(false);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}

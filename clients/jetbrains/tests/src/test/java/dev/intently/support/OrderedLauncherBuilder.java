package dev.intently.support;

import dev.intently.core.connection.OrderedMessages;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;

/** lsp4j's builder, with the method that ServerFactory overrides in LSP4IJ's subclass of it. */
public final class OrderedLauncherBuilder<T> extends Launcher.Builder<T> {
    @Override
    protected MessageConsumer wrapMessageConsumer(MessageConsumer consumer) {
        return OrderedMessages.through(super::wrapMessageConsumer, consumer);
    }
}

package dev.intently.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Component;
import java.awt.Container;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.CellRendererPane;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JRootPane;
import javax.swing.ListCellRenderer;
import javax.swing.SwingUtilities;
import javax.swing.plaf.basic.BasicHTML;
import javax.swing.text.JTextComponent;
import org.awaitility.Awaitility;

/** Inspects and operates Swing components on the UI thread. */
public final class Screen {
    private Screen() {}

    public static <T> T onUi(Supplier<T> work) {
        return SwingUtilities.isEventDispatchThread()
                ? work.get()
                : CompletableFuture.supplyAsync(work, SwingUtilities::invokeLater)
                        .join();
    }

    public static void doOnUi(Runnable work) {
        onUi(() -> {
            work.run();
            return null;
        });
    }

    public static void eventually(Runnable assertion) {
        Awaitility.await().atMost(Duration.ofSeconds(60)).pollInSameThread().untilAsserted(assertion::run);
    }

    public static <T> List<T> findAll(Component root, Class<T> type) {
        return onUi(() -> within(root).filter(type::isInstance).map(type::cast).toList());
    }

    public static <T> T find(Component root, Class<T> type) {
        return findAll(root, type).get(0);
    }

    public static void press(Component root, String label) {
        Predicate<AbstractButton> isWanted = button -> label.equals(button.getText()) && button.isEnabled();
        eventually(
                () -> assertThat(findAll(root, AbstractButton.class)).as(label).anyMatch(isWanted));
        doOnUi(() -> findAll(root, AbstractButton.class).stream()
                .filter(isWanted)
                .findFirst()
                .orElseThrow()
                .doClick(0));
    }

    /** Returns all the visible text, including list rows. Fails if some of it is drawn as HTML. */
    public static String textOf(Component root) {
        return onUi(() -> within(root).flatMap(Screen::texts).collect(Collectors.joining("\n")));
    }

    /** Leaves a picture in tests/build/screenshots, for a person to look at. */
    public static void photograph(Component component, String name) {
        BufferedImage picture = onUi(() -> {
            JRootPane pane = SwingUtilities.getRootPane(component);
            pane.validate();
            var image = new BufferedImage(pane.getWidth(), pane.getHeight(), BufferedImage.TYPE_INT_RGB);
            pane.paint(image.createGraphics());
            return image;
        });
        try {
            Path folder = Files.createDirectories(Path.of("tests/build/screenshots"));
            ImageIO.write(picture, "png", folder.resolve(name + ".png").toFile());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static Stream<Component> within(Component root) {
        Stream<Component> children = root instanceof Container parent && !(root instanceof CellRendererPane)
                ? Stream.of(parent.getComponents())
                : Stream.empty();
        return Stream.concat(Stream.of(root), children.flatMap(Screen::within));
    }

    private static Stream<String> texts(Component component) {
        if (component instanceof JComponent drawn) {
            assertThat(drawn.getClientProperty(BasicHTML.propertyKey))
                    .as("HTML in " + drawn)
                    .isNull();
        }
        if (component instanceof JLabel label) {
            return Stream.ofNullable(label.getText());
        } else if (component instanceof AbstractButton button) {
            return Stream.ofNullable(button.getText());
        } else if (component instanceof JTextComponent text) {
            return Stream.of(text.getText());
        } else if (component instanceof JComboBox<?> box) {
            return rows(box);
        }
        return component instanceof JList<?> list ? rows(list) : Stream.empty();
    }

    private static <T> Stream<String> rows(JComboBox<T> box) {
        return rows(new JList<>(box.getModel()), box.getRenderer());
    }

    private static <T> Stream<String> rows(JList<T> list) {
        return rows(list, list.getCellRenderer());
    }

    private static <T> Stream<String> rows(JList<T> list, ListCellRenderer<? super T> renderer) {
        return IntStream.range(0, list.getModel().getSize())
                .mapToObj(row -> textOf(renderer.getListCellRendererComponent(
                        list, list.getModel().getElementAt(row), row, false, false)));
    }
}

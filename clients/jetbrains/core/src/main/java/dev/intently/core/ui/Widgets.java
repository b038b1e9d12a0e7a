package dev.intently.core.ui;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.awt.Point;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.swing.Box;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTextArea;
import javax.swing.ListCellRenderer;
import javax.swing.SwingUtilities;
import javax.swing.UIManager;
import javax.swing.text.DefaultCaret;
import javax.swing.text.JTextComponent;

/** Swing components that show text as it is. A plain label or button would draw {@code <html>}. */
final class Widgets {
    static final int GAP = 6;

    private Widgets() {}

    private static <T extends JComponent> T literal(T component) {
        component.putClientProperty("html.disable", true);
        return component;
    }

    static JLabel label(String text) {
        JLabel label = literal(new JLabel());
        label.setText(text);
        return label;
    }

    static JButton button(String text, Runnable action) {
        JButton button = literal(new JButton());
        button.setText(text);
        button.addActionListener(click -> action.run());
        return button;
    }

    /** A label that wraps. */
    static JTextArea paragraph(String text) {
        JTextArea area = wrapping(text);
        area.setFont(UIManager.getFont("Label.font"));
        area.setOpaque(false);
        area.setFocusable(false);
        return area;
    }

    static JTextArea code(String text) {
        JTextArea area = wrapping(text);
        area.setFont(codeFont());
        area.setMargin(new Insets(GAP, GAP, GAP, GAP));
        return area;
    }

    static Font codeFont() {
        return new Font(
                Font.MONOSPACED, Font.PLAIN, UIManager.getFont("Label.font").getSize());
    }

    /** Keeps the scroll position when the text changes. */
    static void holdStill(JTextComponent text) {
        ((DefaultCaret) text.getCaret()).setUpdatePolicy(DefaultCaret.NEVER_UPDATE);
    }

    /** The size is in letters and lines, so that it follows the IDE's zoom. */
    static JScrollPane scrolling(JComponent view, int columns, int rows) {
        int size = codeFont().getSize();
        var pane = new JScrollPane(view);
        pane.setPreferredSize(new Dimension(columns * size * 3 / 5, rows * size * 3 / 2));
        return pane;
    }

    /** {@code top} and {@code bottom} may be null. */
    static JPanel stack(JComponent top, JComponent middle, JComponent bottom) {
        var panel = new JPanel(new BorderLayout(GAP, GAP));
        panel.add(middle, BorderLayout.CENTER);
        if (top != null) {
            panel.add(top, BorderLayout.NORTH);
        }
        if (bottom != null) {
            panel.add(bottom, BorderLayout.SOUTH);
        }
        return panel;
    }

    /** Lays out a row. It uses a box, because a flow layout would also put a gap before the first part. */
    static Box row(JComponent... parts) {
        Box row = Box.createHorizontalBox();
        for (JComponent part : parts) {
            row.add(part);
            row.add(Box.createHorizontalStrut(GAP));
        }
        return row;
    }

    /** Each part has the whole width and its own height. Spare room stays below them. */
    static JPanel column(JComponent... parts) {
        var rows = new JPanel(new GridBagLayout());
        var place = new GridBagConstraints();
        place.gridx = 0;
        place.weightx = 1;
        place.fill = GridBagConstraints.HORIZONTAL;
        place.insets.bottom = GAP / 2;
        Stream.of(parts).forEach(part -> rows.add(part, place));
        var column = new JPanel(new BorderLayout());
        column.add(rows, BorderLayout.NORTH);
        return column;
    }

    static JSplitPane split(JComponent top, JComponent bottom) {
        var split = new JSplitPane(JSplitPane.VERTICAL_SPLIT, true, top, bottom);
        split.setBorder(null);
        return split;
    }

    /** Draws each item of a list or a combo box as one line of text. */
    static <T> ListCellRenderer<T> lines(Function<T, String> text) {
        DefaultListCellRenderer cell = literal(new DefaultListCellRenderer());
        return (list, item, index, isSelected, hasFocus) -> cell.getListCellRendererComponent(
                list, item == null ? " " : text.apply(item), index, isSelected, hasFocus);
    }

    static void onClick(JComponent component, int count, Consumer<Point> action) {
        component.addMouseListener(new MouseAdapter() {
            @Override
            public void mouseClicked(MouseEvent event) {
                if (event.getClickCount() == count && SwingUtilities.isLeftMouseButton(event)) {
                    action.accept(event.getPoint());
                }
            }
        });
    }

    /** Joins the parts that are present with dots. */
    static String dotted(String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(Collectors.joining(" · "));
    }

    private static JTextArea wrapping(String text) {
        var area = new JTextArea();
        holdStill(area);
        area.setText(text);
        area.setEditable(false);
        area.setLineWrap(true);
        area.setWrapStyleWord(true);
        return area;
    }
}

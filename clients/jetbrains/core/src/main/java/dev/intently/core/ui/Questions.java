package dev.intently.core.ui;

import dev.intently.core.protocol.EditorRequests;
import java.awt.Color;
import java.awt.GridLayout;
import java.util.List;
import java.util.function.Function;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.text.BadLocationException;
import javax.swing.text.DefaultHighlighter;

/** The forms in which a run asks the user. */
public final class Questions {
    private static final Color REMOVED = new Color(0x50E05555, true);
    private static final Color ADDED = new Color(0x5040B060, true);

    /** {@code answer} turns the form's outcome into the reply. */
    public record Question<T>(Form form, Function<Boolean, T> answer) {}

    private Questions() {}

    public static Question<String> input(EditorRequests.Input asked) {
        var field = new JTextField(asked.value(), 50);
        field.selectAll();
        field.getAccessibleContext().setAccessibleName(asked.prompt());
        JPanel content = Widgets.stack(null, wrapped(asked.prompt()), field);
        Form form = Form.prompt(asked.title(), content, field, "OK", () -> true);
        return new Question<>(form, isAccepted -> isAccepted ? field.getText() : null);
    }

    public static Question<Boolean> confirm(EditorRequests.Confirm asked) {
        JTextArea detail = Widgets.code(asked.detail());
        JPanel content = Widgets.stack(wrapped(asked.message()), Widgets.scrolling(detail, 80, 12), null);
        return new Question<>(Form.consent("Question", content, detail, asked.accept()), Function.identity());
    }

    public static Question<Boolean> review(EditorRequests.Review asked) {
        List<String> before = List.of(asked.before().split("\n", -1));
        List<String> after = List.of(asked.after().split("\n", -1));
        int shorter = Math.min(before.size(), after.size());
        int head = 0;
        while (head < shorter && before.get(head).equals(after.get(head))) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
            tail++;
        }
        JTextArea result = marked(asked.after(), head, after.size() - tail, ADDED);
        var content = new JPanel(new GridLayout(1, 2, Widgets.GAP, 0));
        content.add(side("Selection", marked(asked.before(), head, before.size() - tail, REMOVED)));
        content.add(side("Result", result));
        return new Question<>(Form.consent(asked.title(), content, result, "Replace"), Function.identity());
    }

    private static JPanel side(String title, JTextArea text) {
        return Widgets.stack(Widgets.label(title), Widgets.scrolling(text, 60, 20), null);
    }

    private static JTextArea marked(String text, int firstLine, int endLine, Color colour) {
        JTextArea area = Widgets.code(text);
        try {
            if (firstLine < endLine) {
                var painter = new DefaultHighlighter.DefaultHighlightPainter(colour);
                int end = area.getLineEndOffset(endLine - 1);
                area.getHighlighter().addHighlight(area.getLineStartOffset(firstLine), end, painter);
            }
        } catch (BadLocationException impossible) {
            throw new IllegalStateException(impossible);
        }
        return area;
    }

    /** Creates a wrapping text area. It gets a width here, because its height depends on that. */
    private static JTextArea wrapped(String text) {
        JTextArea area = Widgets.paragraph(text);
        area.setSize(area.getFont().getSize() * 40, Short.MAX_VALUE);
        return area;
    }
}

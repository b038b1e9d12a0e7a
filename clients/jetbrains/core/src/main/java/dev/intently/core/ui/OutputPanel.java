package dev.intently.core.ui;

import dev.intently.core.protocol.EditorRequests;
import java.util.HashSet;
import java.util.Set;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;

/** What programs print. */
final class OutputPanel {
    private static final int KEPT_CHARACTERS = 200_000;

    private final JTextArea text = Widgets.code("");
    private final JPanel panel =
            Widgets.stack(null, new JScrollPane(text), Widgets.row(Widgets.button("Clear", this::clear)));
    private final Set<String> seenRuns = new HashSet<>();
    private String lastRun;

    JComponent component() {
        return panel;
    }

    /** Adds the text, and returns true if it is the run's first output. */
    boolean append(EditorRequests.RunText printed) {
        if (!printed.run().equals(lastRun)) {
            text.append(gap() + "── " + printed.title() + " ──\n");
            lastRun = printed.run();
        }
        text.append(printed.text());
        text.replaceRange("", 0, Math.max(text.getDocument().getLength() - KEPT_CHARACTERS, 0));
        text.setCaretPosition(text.getDocument().getLength());
        return seenRuns.add(printed.run());
    }

    /** Clears the panel. A run that keeps printing gets its title again. */
    private void clear() {
        text.setText("");
        lastRun = null;
    }

    /** Returns the text that leaves one blank line, whether or not the last output ended in a newline. */
    private String gap() {
        String shown = text.getText();
        if (shown.isEmpty()) {
            return "";
        }
        return shown.endsWith("\n") ? "\n" : "\n\n";
    }
}

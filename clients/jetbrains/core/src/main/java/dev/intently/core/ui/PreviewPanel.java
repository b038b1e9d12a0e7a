package dev.intently.core.ui;

import dev.intently.core.protocol.Commands;
import dev.intently.core.protocol.Preview;
import java.awt.GridLayout;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.KeyStroke;
import org.eclipse.lsp4j.Location;

/** The steps of a file, and the prompt of the one at the caret. */
public final class PreviewPanel {
    private final ToolTabs.Actions actions;
    private final JTextArea summary = Widgets.paragraph("");
    private final JList<Preview.Step> steps = new JList<>();
    private final Transcript transcript;
    private final JPanel buttons = new JPanel(new GridLayout(0, 2, Widgets.GAP, Widgets.GAP));
    private final JPanel panel;
    private String uri;
    private Preview shown;

    PreviewPanel(ToolTabs.Actions actions) {
        this.actions = actions;
        transcript = new Transcript(actions::open);
        steps.setCellRenderer(Widgets.lines(PreviewPanel::describe));
        Widgets.onClick(steps, 1, point -> openStep());
        steps.registerKeyboardAction(press -> openStep(), KeyStroke.getKeyStroke("ENTER"), JComponent.WHEN_FOCUSED);
        panel = Widgets.stack(summary, Widgets.split(Widgets.scrolling(steps, 40, 5), transcript.component()), buttons);
        showMessage("Put the caret in a pipeline or an .ibci program to see its prompt.");
    }

    JComponent component() {
        return panel;
    }

    public void showMessage(String message) {
        shown = null;
        summary.setText(message);
        steps.setListData(new Preview.Step[0]);
        transcript.clear();
        buttons.removeAll();
        panel.revalidate();
        panel.repaint();
    }

    public void show(String documentUri, Preview preview) {
        // Drawing it again would drop the user's selection.
        if (preview.equals(shown) && documentUri.equals(uri)) {
            return;
        }
        showMessage(preview.title() + " has no prompt yet.");
        uri = documentUri;
        shown = preview;
        steps.setListData(preview.steps().toArray(Preview.Step[]::new));
        preview.steps().stream().filter(Preview.Step::isCurrent).forEach(step -> steps.setSelectedValue(step, true));
        if (preview.current() != null) {
            showPrompt(preview.title(), preview.current());
        }
        for (Preview.Sample sample : preview.samples()) {
            String label = (sample.text() == null ? "Set sample: " : "Change sample: ") + sample.label();
            buttons.add(
                    Widgets.button(label, () -> actions.execute(Commands.askForSample(documentUri, sample.name()))));
        }
    }

    private void showPrompt(String title, Preview.Prompt prompt) {
        String models = String.join(", ", prompt.models());
        String facts = Widgets.dotted(title, prompt.name(), prompt.position(), models, size(prompt));
        summary.setText(Stream.concat(Stream.of(facts), prompt.notes().stream()).collect(Collectors.joining("\n")));
        if (prompt.copyWarning() != null) {
            summary.append("\n" + prompt.copyWarning());
        }
        for (Preview.Message message : prompt.messages()) {
            transcript.heading(message.role());
            message.pieces().forEach(transcript::piece);
        }
        buttons.add(Widgets.button("Copy", () -> actions.copy(prompt.text())));
        if (prompt.curl() != null) {
            buttons.add(Widgets.button("Copy as curl", () -> actions.copy(prompt.curl())));
        }
    }

    private void openStep() {
        if (steps.getSelectedValue() != null) {
            actions.open(new Location(uri, steps.getSelectedValue().range()));
        }
    }

    private static String size(Preview.Prompt prompt) {
        String window = prompt.window() == null ? "" : " of " + prompt.window();
        return prompt.tokens() == null ? "" : "~" + prompt.tokens() + window + " tokens";
    }

    private static String describe(Preview.Step step) {
        String reads = step.reads().isEmpty() ? "" : "reads " + String.join(", ", step.reads());
        String skip = step.skip() == null ? "" : step.skip().equals("sample") ? "replaced by its sample" : "not needed";
        return Widgets.dotted(step.name(), step.run(), skip, reads);
    }
}

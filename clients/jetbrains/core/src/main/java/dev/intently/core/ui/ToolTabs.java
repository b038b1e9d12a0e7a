package dev.intently.core.ui;

import dev.intently.core.protocol.EditorRequests;
import dev.intently.core.protocol.Trace;
import java.util.function.Consumer;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JTabbedPane;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.Location;

/** The tool window's content, which is built when it is first needed. Use it only on the UI thread. */
public final class ToolTabs {
    public interface Actions {
        void open(Location place);

        void copy(String text);

        void execute(ExecuteCommandParams command);

        /** {@code show} gets null if the run is no longer kept. */
        void loadTrace(String id, Consumer<Trace> show);
    }

    private final Actions actions;
    private JTabbedPane tabs;
    private PreviewPanel preview;
    private RunsPanel runs;
    private OutputPanel output;

    public ToolTabs(Actions actions) {
        this.actions = actions;
    }

    public boolean exist() {
        return tabs != null;
    }

    public JComponent component() {
        if (tabs == null) {
            preview = new PreviewPanel(actions);
            runs = new RunsPanel(actions);
            output = new OutputPanel();
            tabs = new JTabbedPane();
            add("Preview", preview.component());
            add("Runs", runs.component());
            add("Output", output.component());
        }
        return tabs;
    }

    public PreviewPanel preview() {
        return preview;
    }

    public RunsPanel runs() {
        return runs;
    }

    /** Adds the text. Returns true if it is a run's first output, which the user should be shown. */
    public boolean print(EditorRequests.RunText printed) {
        component();
        boolean isFirst = output.append(printed);
        if (isFirst) {
            tabs.setSelectedComponent(output.component());
        }
        return isFirst;
    }

    private void add(String title, JComponent panel) {
        panel.setBorder(BorderFactory.createEmptyBorder(Widgets.GAP, Widgets.GAP, Widgets.GAP, Widgets.GAP));
        tabs.addTab(title, panel);
    }
}

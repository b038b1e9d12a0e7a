package dev.intently.core.ui;

import dev.intently.core.protocol.Commands;
import dev.intently.core.protocol.Trace;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JButton;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JSplitPane;
import javax.swing.ListSelectionModel;

/** The last run step by step, and a choice of the earlier ones. */
public final class RunsPanel {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("MMM d, HH:mm:ss", Locale.ENGLISH);

    private final ToolTabs.Actions actions;
    private final JComboBox<Trace.Summary> runs = new JComboBox<>();
    private final JList<Trace.Entry> entries = new JList<>();
    private final Transcript transcript;
    private final JButton runAgain;
    private final JButton saveCase;
    private final JPanel panel;
    private List<Trace.Summary> listed = List.of();
    private Trace trace;

    RunsPanel(ToolTabs.Actions actions) {
        this.actions = actions;
        transcript = new Transcript(actions::open);
        runs.setRenderer(Widgets.lines(RunsPanel::describeRun));
        runs.addActionListener(choice -> load());
        entries.setCellRenderer(Widgets.lines(RunsPanel::describeEntry));
        entries.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
        entries.addListSelectionListener(choice -> showEntry());
        Widgets.onClick(entries, 2, point -> Optional.ofNullable(entries.getSelectedValue())
                .map(Trace.Entry::location)
                .ifPresent(actions::open));
        runAgain = Widgets.button("Run again", () -> actions.execute(Commands.runAgain(trace.id())));
        saveCase = Widgets.button("Save as test", () -> actions.execute(Commands.saveCase(trace.id())));
        JSplitPane steps = Widgets.split(Widgets.scrolling(entries, 40, 5), transcript.component());
        panel = Widgets.stack(runs, steps, Widgets.row(runAgain, saveCase));
        show(null);
    }

    JComponent component() {
        return panel;
    }

    /** Updates the list of runs. If the list has changed, it shows the newest run. */
    public void list(List<Trace.Summary> newestFirst) {
        if (!newestFirst.equals(listed)) {
            listed = newestFirst;
            runs.setModel(new DefaultComboBoxModel<>(newestFirst.toArray(Trace.Summary[]::new)));
            load();
        }
    }

    private void load() {
        if (runs.getSelectedItem() instanceof Trace.Summary chosen) {
            actions.loadTrace(chosen.id(), loaded -> {
                if (chosen.equals(runs.getSelectedItem())) {
                    show(loaded);
                }
            });
        } else {
            show(null);
        }
    }

    private void show(Trace loaded) {
        trace = loaded;
        entries.setListData(
                loaded == null ? new Trace.Entry[0] : loaded.entries().toArray(Trace.Entry[]::new));
        entries.setSelectedIndex(entries.getModel().getSize() - 1);
        entries.ensureIndexIsVisible(entries.getSelectedIndex());
        runAgain.setEnabled(loaded != null);
        saveCase.setEnabled(loaded != null && loaded.status().equals("ok"));
        showEntry();
    }

    private void showEntry() {
        transcript.clear();
        if (trace == null) {
            transcript.section("No run", "Run a pipeline or a program to see its prompts and replies here.");
            return;
        }
        transcript.section("The run failed", trace.error());
        Trace.Entry entry = entries.getSelectedValue();
        if (entry != null) {
            entry.messages().forEach(message -> transcript.section(message.role(), message.text()));
            transcript.section("retries", String.join("\n", entry.retries()));
            transcript.section("reasoning", entry.reasoning());
            transcript.section("reply", entry.reply());
            transcript.section("value", Objects.equals(entry.value(), entry.reply()) ? null : entry.value());
            transcript.section("error", entry.error());
        }
        transcript.section("The run's result", trace.result());
        transcript.section("Left out", trace.omitted() == 0 ? null : trace.omitted() + " entries did not fit.");
    }

    private static String describeRun(Trace.Summary run) {
        String started = TIME.format(OffsetDateTime.parse(run.started()).atZoneSameInstant(ZoneId.systemDefault()));
        String tokens = run.tokens() == 0 ? null : run.tokens() + " tokens";
        return Widgets.dotted(run.title(), run.status(), seconds(run.seconds()), tokens, started);
    }

    private static String describeEntry(Trace.Entry entry) {
        return Widgets.dotted(
                entry.name(),
                entry.position(),
                Objects.requireNonNullElse(entry.node(), entry.run()),
                entry.isReused() ? "reused" : seconds(entry.seconds()),
                entry.error() == null ? null : "failed",
                entry.isStale() ? "edited since" : null);
    }

    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, "%.1f s", seconds);
    }
}

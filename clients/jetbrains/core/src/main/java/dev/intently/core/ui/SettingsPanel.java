package dev.intently.core.ui;

import dev.intently.core.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.JCheckBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JSeparator;
import javax.swing.JTextField;

/** The page under Settings | Tools. */
public final class SettingsPanel {
    private final JTextField serverPath = new JTextField(40);
    private final JTextField pythonPath = new JTextField(40);
    private final JCheckBox confirmReplace = new JCheckBox("Show a result before it replaces the selection");
    private final JCheckBox codeLenses = new JCheckBox("Show Run, Preview and the sample above pipelines and programs");
    private final JCheckBox traces = new JCheckBox("Keep the prompts and replies of recent runs");
    private final Map<String, JCheckBox> hints = new LinkedHashMap<>();
    private final JTextField ignore = new JTextField(40);
    private final JPanel panel;

    public SettingsPanel() {
        hints.put("model", new JCheckBox("Its role or model"));
        hints.put("tokens", new JCheckBox("Its estimated tokens"));
        hints.put("calls", new JCheckBox("How often it is made"));
        hints.put("target", new JCheckBox("The type that its reply must have"));
        hints.put("intents", new JCheckBox("The intents in force"));
        panel = Widgets.column(
                section(
                        "Server",
                        field("Executable, absolute or from ~/. If empty, it is found or installed:", serverPath),
                        field("Python to install it with. If empty, PATH is searched:", pythonPath)),
                section("Runs", confirmReplace, traces),
                section(
                        "Editing",
                        codeLenses,
                        field("Codes of warnings and hints to silence, such as prompt-too-long:", ignore)),
                section("Hints after a model call", hints.values().toArray(JComponent[]::new)));
    }

    public JComponent component() {
        return panel;
    }

    public void show(Settings settings) {
        serverPath.setText(settings.serverPath());
        pythonPath.setText(settings.pythonPath());
        confirmReplace.setSelected(settings.confirmReplace());
        codeLenses.setSelected(settings.codeLenses());
        traces.setSelected(settings.traces());
        hints.forEach((kind, box) -> box.setSelected(!settings.hiddenHints().contains(kind)));
        ignore.setText(String.join(", ", settings.ignore()));
    }

    public Settings settings() {
        return new Settings(
                serverPath.getText(),
                pythonPath.getText(),
                confirmReplace.isSelected(),
                codeLenses.isSelected(),
                traces.isSelected(),
                hints.keySet().stream()
                        .filter(kind -> !hints.get(kind).isSelected())
                        .toList(),
                Stream.of(ignore.getText().split("[\\s,]+"))
                        .filter(code -> !code.isEmpty())
                        .toList());
    }

    private static JPanel section(String title, JComponent... rows) {
        JPanel body = Widgets.column(rows);
        body.setBorder(BorderFactory.createEmptyBorder(0, 3 * Widgets.GAP, 2 * Widgets.GAP, 0));
        return Widgets.stack(Widgets.stack(null, Widgets.label(title), new JSeparator()), body, null);
    }

    private static JPanel field(String title, JTextField field) {
        JLabel label = Widgets.label(title);
        label.setLabelFor(field);
        return Widgets.column(label, field);
    }
}

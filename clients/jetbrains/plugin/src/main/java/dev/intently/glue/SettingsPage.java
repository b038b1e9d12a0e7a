package dev.intently.glue;

import com.intellij.openapi.options.Configurable;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.project.ProjectManager;
import dev.intently.core.ui.SettingsPanel;
import dev.intently.ide.StoredSettings;
import javax.swing.JComponent;

/** The page at Settings | Tools | intently. */
public final class SettingsPage implements Configurable {
    private SettingsPanel panel;

    @Override
    public String getDisplayName() {
        return "intently";
    }

    @Override
    public JComponent createComponent() {
        panel = new SettingsPanel();
        return panel.component();
    }

    @Override
    public void reset() {
        panel.show(StoredSettings.load());
    }

    @Override
    public boolean isModified() {
        return !panel.settings().equals(StoredSettings.load());
    }

    @Override
    public void apply() {
        StoredSettings.save(panel.settings());
        for (Project project : ProjectManager.getInstance().getOpenProjects()) {
            ProjectPlatform.of(project).plugin().settingsChanged();
        }
    }
}

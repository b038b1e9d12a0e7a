package dev.intently.glue;

import com.intellij.notification.NotificationAction;
import com.intellij.notification.NotificationGroupManager;
import com.intellij.notification.NotificationType;
import com.intellij.openapi.application.ApplicationManager;
import com.intellij.openapi.components.Service;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.fileEditor.FileEditorManager;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.wm.ToolWindowManager;
import com.redhat.devtools.lsp4ij.LSPIJUtils;
import com.redhat.devtools.lsp4ij.LanguageServerManager;
import dev.intently.core.Notice;
import dev.intently.core.Plugin;
import dev.intently.core.ui.Form;
import dev.intently.ide.EditorPlatform;
import dev.intently.ide.ProjectTrust;
import java.util.Objects;
import org.eclipse.lsp4j.Position;

/** The project's service. It implements the parts of the platform that are not about editors. */
@Service(Service.Level.PROJECT)
public final class ProjectPlatform extends EditorPlatform {
    public ProjectPlatform(Project project) {
        super(project);
    }

    static ProjectPlatform of(Project project) {
        return project.getService(ProjectPlatform.class);
    }

    @Override
    public boolean isTrusted() {
        return ProjectTrust.isTrusted(project);
    }

    @Override
    public void restartServer() {
        var options = new LanguageServerManager.StartOptions().setForceStart(true);
        ApplicationManager.getApplication().executeOnPooledThread(() -> LanguageServerManager.getInstance(project)
                .start(Plugin.SERVER_ID, options));
    }

    @Override
    public void announce(Notice notice) {
        NotificationType type =
                switch (notice.type()) {
                    case Error -> NotificationType.ERROR;
                    case Warning -> NotificationType.WARNING;
                    default -> NotificationType.INFORMATION;
                };
        var notification = NotificationGroupManager.getInstance()
                .getNotificationGroup("intently")
                .createNotification(notice.html(), type);
        if (notice.remedy() != null) {
            notification.addAction(NotificationAction.createSimpleExpiring(
                    notice.remedy().label(), notice.remedy().action()));
        }
        notification.notify(project);
    }

    @Override
    public void show(Form form) {
        var dialog = new FormDialog(project, form);
        dialog.show();
        form.outcome().whenComplete((outcome, error) -> later(dialog::finish));
    }

    @Override
    public void revealToolWindow() {
        Objects.requireNonNull(ToolWindowManager.getInstance(project).getToolWindow("intently"))
                .show();
    }

    @Override
    public void open(String uri, Position position) {
        LSPIJUtils.openInEditor(uri, position, project);
    }

    @Override
    protected Editor selectedEditor() {
        return FileEditorManager.getInstance(project).getSelectedTextEditor();
    }
}

package dev.intently.ide;

import com.intellij.openapi.diagnostic.Logger;
import com.intellij.openapi.project.Project;
import java.lang.reflect.Method;

/** Asks whether a project is trusted. The method is found by name, because older IDEs lack the current one. */
public final class ProjectTrust {
    private ProjectTrust() {}

    /** A project is not trusted if the IDE cannot be asked. */
    public static boolean isTrusted(Project project) {
        try {
            return (Boolean) method().invoke(null, project);
        } catch (ReflectiveOperationException error) {
            Logger.getInstance(ProjectTrust.class).warn("The IDE did not say whether the project is trusted.", error);
            return false;
        }
    }

    private static Method method() throws ReflectiveOperationException {
        try {
            return Class.forName("com.intellij.ide.trustedProjects.TrustedProjects")
                    .getMethod("isProjectTrusted", Project.class);
        } catch (ClassNotFoundException | NoSuchMethodException missing) {
            // Only IDEs that have the method above deprecate this one.
            return Class.forName("com.intellij.ide.impl.TrustedProjects").getMethod("isTrusted", Project.class);
        }
    }
}

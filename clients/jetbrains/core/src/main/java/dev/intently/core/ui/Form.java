package dev.intently.core.ui;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import javax.swing.JComponent;

/**
 * The content of a dialog. The dialog calls {@link #accept} and {@link #dismiss}, and closes when there is an
 * outcome, whether it came from the user or from the code.
 *
 * @param acceptLabel null if the dialog can only be closed
 * @param acceptsOnEnter false if an Enter meant for the editor must not accept the dialog
 */
public record Form(
        String title,
        JComponent content,
        JComponent focus,
        String acceptLabel,
        boolean acceptsOnEnter,
        BooleanSupplier canAccept,
        CompletableFuture<Boolean> outcome) {

    public Form {
        // Some themes draw the title with a label, which would render one that starts with <html>.
        title = "intently: " + title;
    }

    static Form prompt(String title, JComponent content, JComponent focus, String label, BooleanSupplier canAccept) {
        return new Form(title, content, focus, label, true, canAccept, new CompletableFuture<>());
    }

    static Form consent(String title, JComponent content, JComponent focus, String label) {
        return new Form(title, content, focus, label, false, () -> true, new CompletableFuture<>());
    }

    static Form display(String title, JComponent content, JComponent focus) {
        return new Form(title, content, focus, null, false, () -> false, new CompletableFuture<>());
    }

    public void accept() {
        if (canAccept.getAsBoolean()) {
            outcome.complete(true);
        }
    }

    public void dismiss() {
        outcome.complete(false);
    }
}

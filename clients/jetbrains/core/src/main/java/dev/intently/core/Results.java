package dev.intently.core;

import dev.intently.core.protocol.EditorRequests;
import dev.intently.core.ui.ResultView;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The dialogs that show results, some of which are still arriving. Use it only on the UI thread. */
final class Results {
    private final Platform platform;
    private final Map<String, ResultView> arriving = new HashMap<>();

    Results(Platform platform) {
        this.platform = platform;
    }

    /** A dialog that the user closed stays closed until the result is whole. */
    void stream(EditorRequests.RunText part) {
        if (part.text() == null) {
            Optional.ofNullable(arriving.remove(part.run()))
                    .ifPresent(view -> view.form().dismiss());
        } else {
            arriving.computeIfAbsent(part.run(), run -> open(part.title())).show(part.text(), null);
        }
    }

    void show(EditorRequests.Result result) {
        ResultView view = arriving.remove(result.run());
        if (view == null || view.form().outcome().isDone()) {
            view = open(result.title());
        }
        view.show(result.text(), Objects.requireNonNullElse(result.plain(), result.text()));
    }

    void closeUnfinished() {
        arriving.values().forEach(view -> view.form().dismiss());
        arriving.clear();
    }

    private ResultView open(String title) {
        var view = new ResultView(title, platform::writeClipboard);
        platform.show(view.form());
        return view;
    }
}

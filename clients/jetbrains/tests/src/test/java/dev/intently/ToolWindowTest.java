package dev.intently;

import static dev.intently.support.Screen.doOnUi;
import static dev.intently.support.Screen.eventually;
import static dev.intently.support.Screen.find;
import static dev.intently.support.Screen.findAll;
import static dev.intently.support.Screen.onUi;
import static dev.intently.support.Screen.photograph;
import static dev.intently.support.Screen.press;
import static org.assertj.core.api.Assertions.assertThat;

import com.intellij.openapi.editor.Document;
import dev.intently.core.Platform;
import dev.intently.core.connection.Session;
import dev.intently.core.protocol.EditorRequests;
import dev.intently.ide.Positions;
import dev.intently.support.InIde;
import java.awt.Component;
import java.awt.Rectangle;
import java.awt.event.MouseEvent;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.swing.JButton;
import javax.swing.JList;
import javax.swing.JTextPane;
import javax.swing.text.BadLocationException;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.junit.jupiter.api.Test;

class ToolWindowTest extends InIde {
    private static final String TWO_STEPS = echo("dialog").replace("'{text}'", "'<html><b>Explain 文本😋: {text}'")
            + """
            - tag: tag_short
              run: small
              val: [{name: long, data: tag_out}]
              action: 'Shorten: {long}'
          """;

    private void moveCaret(Document document, String to) {
        String text = onUi(document::getText);
        ide.caret = new Platform.Caret(ide.uri("demo.yaml"), Positions.at(document, text.indexOf(to)), text);
        ide.plugin.caretMoved();
    }

    private Document openAtExplain() throws IOException {
        Document pipeline = ide.openFile("demo.yaml", TWO_STEPS);
        ide.plugin.access().restart();
        ide.report("demo.yaml");
        moveCaret(pipeline, "Explain");
        return pipeline;
    }

    @Test
    void thePreviewFollowsTheCaretAndTheTyping() throws IOException {
        Document pipeline = openAtExplain();
        Component preview = ide.tab("Preview");
        expectText(preview, "Be brief.", "<html><b>Explain 文本😋: ‹selection›", "tag_short · small · reads tag_out");
        photograph(preview, "preview");

        doOnUi(() -> pipeline.insertString(TWO_STEPS.indexOf("Shorten"), "Now "));
        moveCaret(pipeline, "Shorten");
        ide.report("demo.yaml");
        expectText(preview, "Now Shorten: ‹reply of tag_out›");
        press(preview, "Copy as curl");
        assertThat(ide.clipboard).contains("curl", "Now Shorten");
        assertThat(ide.model.prompts).isEmpty();
    }

    @Test
    void aSampleFillsThePreviewAndAClickLeadsToTheSource() throws IOException {
        openAtExplain();
        Component preview = ide.tab("Preview");
        press(preview, "Set sample: input");
        ide.dialog("Sample").answer("a sample");
        expectText(preview, "Explain 文本😋: a sample", "Change sample: input");

        JTextPane text = find(preview, JTextPane.class);
        doOnUi(() -> click(text, "Explain"));
        eventually(() -> assertThat(ide.opened)
                .singleElement()
                .matches(place -> place.getRange().getStart().getLine() == 8));
    }

    private static void click(JTextPane text, String word) {
        try {
            Rectangle box = text.modelToView2D(text.getText().indexOf(word) + 1).getBounds();
            text.dispatchEvent(new MouseEvent(
                    text, MouseEvent.MOUSE_CLICKED, 0, 0, box.x, (int) box.getCenterY(), 1, false, MouseEvent.BUTTON1));
        } catch (BadLocationException error) {
            throw new AssertionError(error);
        }
    }

    @Test
    void theLastRunIsShownAndCanBeRepeatedAndSaved() throws IOException {
        Component runs = ide.tab("Runs");
        expectText(runs, "No run");
        run(TWO_STEPS);
        expectText(
                runs, "demo · ok", "tag_out · scripted", "Shorten: <HTML><B>EXPLAIN 文本😋: 😋 DISK", "SHORTEN: <HTML>");
        photograph(runs, "runs");
        doOnUi(() -> find(runs, JList.class).setSelectedIndex(0));
        expectText(runs, "<html><b>Explain 文本😋: 😋 disk");

        ide.model.reply = prompt -> "a new reply";
        press(runs, "Run again");
        expectText(runs, "Shorten: a new reply");
        press(runs, "Save as test");
        eventually(() -> assertThat(ide.opened).as("with " + ide.notices).anyMatch(place -> place.getUri()
                .endsWith(".case.yaml")));
    }

    @Test
    void whatAProgramPrintsOpensTheToolWindow() throws IOException {
        ide.openFile("main.ibci", "print(\"<html>你好 😋\")\n");
        ide.plugin.access().restart();
        ide.report("main.ibci");
        ide.link()
                .session
                .execute(new ExecuteCommandParams("intently.runFile", List.of(Map.of("uri", ide.uri("main.ibci")))));
        eventually(() ->
                assertThat(ide.showsToolWindow()).as("with " + ide.notices).isTrue());
        Component output = ide.tab("Output");
        expectText(output, "<html>你好 😋\n");
        photograph(output, "output");
    }

    @Test
    void outputIsUnderItsRunsTitleAlsoAfterClearing() {
        Component output = ide.tab("Output");
        EditorRequests editor = ide.plugin.answers(new Session());
        editor.output(new EditorRequests.RunText("1", "first", "no line end"));
        editor.output(new EditorRequests.RunText("2", "second", "before\n"));
        expectText(output, "── first ──\nno line end\n\n── second ──\nbefore\n");
        press(output, "Clear");
        editor.output(new EditorRequests.RunText("2", "second", "after\n"));
        expectText(output, "── second ──\nafter\n");
    }

    @Test
    void aFailedRunCanBeRepeatedButNotSaved() throws IOException {
        Component runs = ide.tab("Runs");
        run("{version: 0.0.2, name: demo, about: Fails, actions: [{tag: tag_fail, run: cmd, action: exit 3}]}");
        expectText(runs, "demo · failed", "The run failed");
        assertThat(findAll(runs, JButton.class))
                .filteredOn(JButton::isEnabled)
                .extracting(JButton::getText)
                .contains("Run again")
                .doesNotContain("Save as test");
    }
}

package dev.intently;

import static dev.intently.support.Screen.doOnUi;
import static dev.intently.support.Screen.eventually;
import static dev.intently.support.Screen.onUi;
import static dev.intently.support.Screen.photograph;
import static dev.intently.support.Screen.press;
import static org.assertj.core.api.Assertions.assertThat;

import com.intellij.openapi.editor.Document;
import dev.intently.support.InIde;
import java.io.IOException;
import java.util.stream.IntStream;
import javax.swing.JDialog;
import org.junit.jupiter.api.Test;

class OutputsTest extends InIde {
    @Test
    void replaceIsOneEditWithTheDocumentsLineEnds() throws IOException {
        ide.model.reply = prompt -> "😎\r\nDISK";
        run(echo("replace"));
        expectLog("first\n文本😎\nDISK full\n");
        assertThat(ide.model.prompts).containsExactly("😋 disk");
        assertThat(ide.link().editsApplied).containsExactly(true);
    }

    @Test
    void theServersCopySurvivesAnEditInsideAnEmoji() throws IOException {
        ide.model.reply = prompt -> "😎 disk";
        run(echo("replace"));
        expectLog("first\n文本😎 disk full\n");
        ide.select(LOG, "本😎 d");
        ide.choose("demo");
        eventually(() -> assertThat(ide.model.prompts).containsExactly("😋 disk", "本😎 d"));
        assertThat(ide.notices).isEmpty();
    }

    @Test
    void everyCaretsSelectionIsReplacedInOneEdit() throws IOException {
        ide.own("demo", echo("replace"));
        ide.select(LOG, "first", "full");
        ide.choose("demo");
        expectLog("FIRST\n文本😋 disk FULL\n");
        assertThat(ide.link().editsApplied).containsExactly(true);
    }

    @Test
    void burstsOfTypingReachTheServerInOrder() throws IOException {
        runHeld("replace");
        String burst = "abcdefghij";
        for (int round = 0; round < 30; round++) {
            doOnUi(() -> IntStream.range(0, burst.length())
                    .forEach(at -> log.insertString(at, burst.substring(at, at + 1))));
        }
        ide.model.isHeld = false;
        expectLog(burst.repeat(30) + "first\n文本😋 DISK full\n");
        assertThat(ide.link().editsApplied).containsExactly(true);
    }

    @Test
    void aKeyPressedAsTheEditArrivesIsKept() throws IOException {
        ide.beforeNextEdit.set(() -> log.insertString(6, "typed "));
        run(echo("replace"));
        expectLog("first\ntyped 文本😋 DISK full\n");
        assertThat(ide.link().editsApplied).containsExactly(false, true);
    }

    @Test
    void typingThatLsp4ijHasNotReportedIsKept() throws IOException {
        Document yaml = ide.openFile("data.yaml", "a: disk\n");
        ide.own("demo", echo("replace"));
        ide.beforeNextEdit.set(() -> yaml.insertString(5, "TYPED"));
        ide.select("data.yaml", "disk");
        ide.choose("demo");
        ide.report("data.yaml");
        expectText(ide.dialog("demo").window(), "DISK");
        assertThat(onUi(() -> yaml.getText())).isEqualTo("a: diTYPEDsk\n");
    }

    @Test
    void typingInsideTheSelectionShowsTheResultInstead() throws IOException {
        runHeld("replace");
        doOnUi(() -> log.insertString(LINES.indexOf("sk"), "!"));
        ide.model.isHeld = false;
        expectText(ide.dialog("demo").window(), "😋 DISK");
        expectLog("first\n文本😋 di!sk full\n");
    }

    @Test
    void closingTheFileShowsTheResultInstead() throws IOException {
        runHeld("replace");
        ide.closeFile(LOG);
        ide.model.isHeld = false;
        ide.notice("The file was closed");
        expectText(ide.dialog("demo").window(), "😋 DISK");
    }

    @Test
    void aReadOnlyFileShowsTheResultInstead() throws IOException {
        log.setReadOnly(true);
        run(echo("replace"));
        expectText(ide.dialog("demo").window(), "😋 DISK");
        expectLog(LINES);
    }

    @Test
    void theClipboardIsReadAndWritten() throws IOException {
        ide.clipboard = "旧 text";
        run(echo("clipboard")
                .replace("data: query_raw}]", "data: query_raw}, {name: old, data: query_clipboard_text}]")
                .replace("{text}", "{old} + {text}"));
        eventually(() -> assertThat(ide.clipboard).isEqualTo("旧 TEXT + 😋 DISK"));
        expectLog(LINES);
    }

    @Test
    void aDialogFillsAsTheReplyArrivesAndStaysText() throws IOException {
        String reply = "<html><b>磁盘</b> is full 😋";
        ide.model.reply = prompt -> reply;
        runHeld("dialog");
        JDialog dialog = ide.dialog("demo").window();
        expectText(dialog, reply, "still writing");
        ide.model.isHeld = false;
        press(dialog, "Copy");
        photograph(dialog, "result");
        assertThat(ide.clipboard).isEqualTo(reply);
        assertThat(ide.openDialogs()).hasSize(1);
    }

    @Test
    void aDialogClosedEarlyReturnsWithTheResult() throws IOException {
        runHeld("dialog");
        press(ide.dialog("demo").window(), "Cancel");
        ide.model.isHeld = false;
        press(ide.dialog("demo").window(), "Copy");
        assertThat(ide.clipboard).isEqualTo("😋 DISK");
    }
}

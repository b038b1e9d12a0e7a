package dev.intently.core.ui;

import dev.intently.core.protocol.Preview;
import java.awt.Color;
import java.awt.Point;
import java.awt.event.MouseEvent;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.swing.JComponent;
import javax.swing.JScrollPane;
import javax.swing.JTextPane;
import javax.swing.ToolTipManager;
import javax.swing.text.AttributeSet;
import javax.swing.text.BadLocationException;
import javax.swing.text.SimpleAttributeSet;
import javax.swing.text.StyleConstants;
import org.eclipse.lsp4j.Location;

/** Sections of text with headings. A piece of text can have a colour and a link to its source. */
final class Transcript {
    // The colours are translucent, so that they suit light and dark themes.
    private static final Map<String, Color> TINTS = Map.of(
            "value", new Color(0x4040B060, true),
            "hole", new Color(0x60F0A020, true),
            "intent", new Color(0x40A060E0, true),
            "config", new Color(0x404090E0, true),
            "builtIn", new Color(0x30808080, true));

    private final JTextPane pane = new JTextPane() {
        @Override
        public String getToolTipText(MouseEvent event) {
            // The origin comes first, so a label cannot start the tip with <html>.
            return pieceAt(event.getPoint())
                    .map(piece -> Widgets.dotted(piece.origin(), piece.label()))
                    .orElse(null);
        }
    };

    Transcript(Consumer<Location> open) {
        pane.setEditable(false);
        pane.setFont(Widgets.codeFont());
        Widgets.holdStill(pane);
        ToolTipManager.sharedInstance().registerComponent(pane);
        Widgets.onClick(
                pane, 1, point -> pieceAt(point).map(Preview.Piece::location).ifPresent(open));
    }

    JComponent component() {
        return new JScrollPane(pane);
    }

    void clear() {
        pane.setText("");
    }

    void heading(String text) {
        var style = new SimpleAttributeSet();
        StyleConstants.setBold(style, true);
        append((pane.getDocument().getLength() == 0 ? "" : "\n\n") + text + "\n", style);
    }

    /** Adds nothing if there is no text. */
    void section(String heading, String text) {
        if (text != null && !text.isEmpty()) {
            heading(heading);
            append(text, new SimpleAttributeSet());
        }
    }

    void piece(Preview.Piece piece) {
        var style = new SimpleAttributeSet();
        style.addAttribute(Preview.Piece.class, piece);
        StyleConstants.setItalic(style, piece.origin().equals("hole"));
        Optional.ofNullable(TINTS.get(piece.origin())).ifPresent(tint -> StyleConstants.setBackground(style, tint));
        append(piece.text(), style);
    }

    private Optional<Preview.Piece> pieceAt(Point point) {
        AttributeSet style = pane.getStyledDocument()
                .getCharacterElement(pane.viewToModel2D(point))
                .getAttributes();
        return Optional.ofNullable((Preview.Piece) style.getAttribute(Preview.Piece.class));
    }

    private void append(String text, AttributeSet style) {
        try {
            pane.getDocument().insertString(pane.getDocument().getLength(), text, style);
        } catch (BadLocationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}

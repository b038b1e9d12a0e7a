package dev.intently;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.jetbrains.plugin.structure.base.plugin.PluginCreationSuccess;
import com.jetbrains.plugin.structure.intellij.plugin.IdePluginManager;
import com.sun.source.util.JavacTask;
import dev.intently.core.Plugin;
import dev.intently.core.connection.DocumentUris;
import dev.intently.ide.ProjectTrust;
import dev.intently.support.TestIde;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Checks the parts of the plugin that can be checked without the IntelliJ SDK. */
class PackagingTest {
    private static final Path GLUE = Path.of("plugin/src/main/java");

    private static final Path PLUGIN_XML = Path.of("plugin/src/main/resources/META-INF/plugin.xml");

    private static List<Element> elements(String tag) throws Exception {
        NodeList found = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(PLUGIN_XML.toFile())
                .getElementsByTagName(tag);
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> (Element) found.item(index))
                .toList();
    }

    /** Returns a compiler that continues after errors about classes that only the SDK has. */
    private static JavacTask compiler(DiagnosticCollector<JavaFileObject> errors) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> paths = Files.walk(GLUE)) {
            var sources = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)
                    .getJavaFileObjectsFromPaths(
                            paths.filter(Files::isRegularFile).toList());
            var options = List.of("-proc:none", "-Xmaxerrs", "1000", "--should-stop=ifError=FLOW");
            var task = (JavacTask) javac.getTask(null, null, errors, options, null, sources);
            task.analyze();
            return task;
        }
    }

    /** Debian's IntelliJ is older than both ways to ask. */
    @Test
    void anIdeThatCannotBeAskedTrustsNoProject() {
        assertThat(ProjectTrust.isTrusted(null)).isFalse();
    }

    @Test
    void pluginXmlNamesOnlyPublicClassesThatExist() throws Exception {
        List<String> named = elements("*").stream()
                .flatMap(element -> Stream.of("class", "factoryClass", "implementation", "instance")
                        .map(element::getAttribute))
                .filter(name -> !name.isEmpty())
                .toList();
        Elements known = compiler(new DiagnosticCollector<>()).getElements();
        assertThat(named).hasSize(8).allSatisfy(name -> {
            TypeElement type = known.getTypeElement(name.replace('$', '.'));
            assertThat(type).as(name).isNotNull();
            assertThat(known.getBinaryName(type)).hasToString(name);
            assertThat(type.getModifiers()).contains(Modifier.PUBLIC, Modifier.FINAL);
        });
    }

    @Test
    void jetBrainsOwnReaderFindsNoFaultInPluginXml(@TempDir Path folder) throws IOException {
        // The build adds these two.
        String built = Files.readString(PLUGIN_XML)
                .replace("</name>", "</name><version>1.0</version><idea-version since-build=\"242\"/>");
        TestIde.write(folder.resolve("META-INF/plugin.xml"), built);
        assertThat(IdePluginManager.createManager(folder.resolve("unpacked")).createPlugin(folder))
                .isInstanceOfSatisfying(
                        PluginCreationSuccess.class, read -> assertThat(((PluginCreationSuccess<?>) read).getWarnings())
                                .isEmpty());
    }

    @Test
    void theGlueLacksOnlyWhatTheSdkSupplies() throws IOException {
        var errors = new DiagnosticCollector<JavaFileObject>();
        compiler(errors);
        assertThat(errors.getDiagnostics()).isNotEmpty().allSatisfy(error -> {
            assertThat(error.getCode())
                    .as(error.toString())
                    .containsPattern("doesnt.exist|cant.resolve|does.not.override");
            assertThat(error.getMessage(Locale.ROOT)).doesNotContainPattern("location: .*dev\\.intently\\.(core|ide)");
        });
    }

    @Test
    void pluginXmlMapsTheFilesThatWeDoNotShareOurselves() throws Exception {
        List<Element> mappings = elements("fileNamePatternMapping");
        assertThat(mappings.stream()
                        .flatMap(mapping ->
                                Stream.of(mapping.getAttribute("patterns").split(";"))))
                .containsExactlyElementsOf(DocumentUris.MAPPED_ENDINGS.stream()
                        .map(ending -> "*" + ending)
                        .toList());
        assertThat(mappings)
                .allMatch(mapping -> mapping.getAttribute("serverId").equals(Plugin.SERVER_ID));
        assertThat(elements("server").get(0).getAttribute("id")).isEqualTo(Plugin.SERVER_ID);
    }

    @Test
    void theGrammarBundleHasTheFilesThatItNames() throws IOException {
        Path bundle = Path.of("build/payload/textmate");
        JsonObject parts = json(bundle.resolve("package.json")).getAsJsonObject("contributes");
        JsonObject grammar = parts.getAsJsonArray("grammars").get(0).getAsJsonObject();
        JsonObject language = parts.getAsJsonArray("languages").get(0).getAsJsonObject();
        assertThat(json(bundle.resolve(grammar.get("path").getAsString())).get("scopeName"))
                .isEqualTo(grammar.get("scopeName"));
        assertThat(json(bundle.resolve(language.get("configuration").getAsString()))
                        .keySet())
                .contains("comments");
    }

    private static JsonObject json(Path file) throws IOException {
        return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    }
}

<idea-plugin>
  <id>dev.intently</id>
  <name>intently</name>
  <vendor>intently</vendor>
  <description><![CDATA[
    <p>Checks Vibe Action pipelines and IBC-Inter programs while you type, shows the exact prompt, and runs a
    pipeline on the selection in any file.</p>
    <p><b>This plugin has not yet run in a real IDE.</b> Its logic and panels are tested against the real server,
    on IntelliJ's real documents. Its build, its link to LSP4IJ, colours, undo, the clipboard, dialogs,
    notifications, the shortcut, Safe Mode and the settings page are not.</p>
  ]]></description>

  <depends>com.intellij.modules.platform</depends>
  <depends>com.redhat.devtools.lsp4ij</depends>
  <depends>org.jetbrains.plugins.textmate</depends>

  <extensions defaultExtensionNs="com.redhat.devtools.lsp4ij">
    <server id="intently" name="intently" factoryClass="dev.intently.glue.ServerFactory">
      <description>Vibe Action pipelines and IBC-Inter programs.</description>
    </server>
    <!-- By name, as a file type of our own would turn the TextMate colours off. -->
    <fileNamePatternMapping patterns="*.ibci" serverId="intently" languageId="ibci"/>
    <fileNamePatternMapping patterns="*.yaml;*.yml" serverId="intently" languageId="yaml"/>
    <debugAdapterServer id="intently" name="intently" factoryClass="dev.intently.glue.DebugAdapterFactory"/>
  </extensions>

  <extensions defaultExtensionNs="com.intellij">
    <textmate.bundleProvider implementation="dev.intently.glue.GrammarBundle"/>
    <toolWindow id="intently" anchor="right" icon="AllIcons.Actions.Preview"
                factoryClass="dev.intently.glue.ToolWindowContent"/>
    <applicationConfigurable id="dev.intently.settings" parentId="tools" displayName="intently"
                             instance="dev.intently.glue.SettingsPage"/>
    <notificationGroup id="intently" displayType="BALLOON"/>
  </extensions>

  <actions>
    <group id="Intently.Menu" text="intently" popup="true">
      <action id="Intently.RunOnSelection" class="dev.intently.glue.Actions$Run" text="Run Pipeline on Selection…">
        <keyboard-shortcut keymap="$default" first-keystroke="control alt shift SEMICOLON"/>
        <add-to-group group-id="EditorPopupMenu" anchor="last"/>
      </action>
      <action id="Intently.CancelRuns" class="dev.intently.glue.Actions$Cancel" text="Cancel Pipeline Runs"/>
      <action id="Intently.RestartServer" class="dev.intently.glue.Actions$Restart" text="Restart intently Server"/>
      <add-to-group group-id="ToolsMenu" anchor="last"/>
    </group>
  </actions>
</idea-plugin>

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  // A pack also depends on files that are not open, spreadsheets among them.
  const watcher = workspace.createFileSystemWatcher("**/*.{kdl,csv,tsv,txt,xlsx}");

  async function restart(): Promise<void> {
    await deactivate();
    const command = workspace.getConfiguration("tagalong").get<string>("path")?.trim() || "tagalong";
    client = new LanguageClient(
      "tagalong",
      "Tagalong",
      { command, args: ["lsp"] },
      {
        documentSelector: [
          { scheme: "file", language: "tagalong" },
          { scheme: "file", pattern: "**/*.{csv,tsv}" },
        ],
        synchronize: { fileEvents: watcher },
      },
    );
    await client.start().catch(() => void offerSetting());
  }

  context.subscriptions.push(
    watcher,
    commands.registerCommand("tagalong.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tagalong.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

async function offerSetting(): Promise<void> {
  const message = "The tagalong program did not start. Put it on the PATH, or give its full path in the settings.";
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "tagalong.path");
  }
}

import { commands, type ExtensionContext, window, workspace } from 'vscode';
import { routeRequest } from './route/command.ts';
import { Server } from './server.ts';
import { SECTION } from './settings.ts';
import { Status } from './status.ts';

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel('Kleene', { log: true });
  const status = new Status(output);
  const server = (running = new Server(context.extensionPath, output, status));
  context.subscriptions.push(
    output,
    status,
    commands.registerCommand('kleene.route', () => routeRequest(server)),
    commands.registerCommand('kleene.restart', () => server.restart()),
    commands.registerCommand('kleene.showOutput', () => {
      output.show(true);
    }),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.path`)) await server.followPath();
      if (change.affectsConfiguration(SECTION)) await server.sendSettings();
    }),
    // A path that was refused may count now.
    workspace.onDidGrantWorkspaceTrust(() => server.followPath()),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

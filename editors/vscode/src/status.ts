import { commands, type LogOutputChannel, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { literal } from './text.ts';

const REMEDIES = [
  { title: 'Restart', command: 'kleene.restart', args: [] },
  { title: 'Open Settings', command: 'workbench.action.openSettings', args: ['kleene.path'] },
  { title: 'Show Output', command: 'kleene.showOutput', args: [] },
];

/** Tells the user how the server is doing. */
export class Status {
  readonly #item = window.createStatusBarItem('status', StatusBarAlignment.Right);
  readonly #output: LogOutputChannel;

  constructor(output: LogOutputChannel) {
    this.#output = output;
    this.#item.name = 'Kleene';
    this.#item.command = 'kleene.showOutput';
  }

  starting(): void {
    this.#show('loading~spin', 'Kleene is starting.');
  }

  running(version: string, binary: string): void {
    const message = `Kleene ${version} is running from ${binary}`;
    this.#output.info(message);
    this.#show('check', message);
  }

  failed(reason: string): void {
    const message = `Kleene is not running. ${reason}`;
    this.#output.error(message);
    this.#show('error', message, new ThemeColor('statusBarItem.errorBackground'));
    void window
      .showErrorMessage(literal(message), ...REMEDIES)
      .then((remedy) => remedy && commands.executeCommand(remedy.command, ...remedy.args));
  }

  dispose(): void {
    this.#item.dispose();
  }

  #show(icon: string, message: string, background?: ThemeColor): void {
    this.#item.text = `$(${icon}) Kleene`;
    this.#item.tooltip = message;
    this.#item.accessibilityInformation = { label: message };
    this.#item.backgroundColor = background;
    this.#item.show();
  }
}

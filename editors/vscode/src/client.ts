import type { ChildProcess } from 'node:child_process';
import { type LogOutputChannel, window } from 'vscode';
import {
  type ClientCapabilities,
  CloseAction,
  ErrorAction,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  type StaticFeature,
} from 'vscode-languageclient/node';
import { leaveRoomForRankings } from './diagnostics.ts';
import { SECTION, serverSettings } from './settings.ts';
import { literal } from './text.ts';

/** By glob, because VS Code and other extensions give these files many language ids. */
const DOCUMENTS = ['**/*.{yaml,yml,md,json,jsonc,toml}', '**/{.opencode,tool,tools}/**/*.{ts,js}'];

/** Tells the server which of the editor's own commands a completion may run. */
const EDITOR_COMMANDS: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities) {
    capabilities.experimental = { commands: { commands: ['editor.action.triggerSuggest'] } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: 'static' }),
  clear: () => undefined,
};

/** The client of one server process. */
export class Client extends LanguageClient {
  constructor(child: ChildProcess, outputChannel: LogOutputChannel) {
    super(SECTION, 'Kleene', () => Promise.resolve(child), {
      documentSelector: DOCUMENTS.map((pattern) => ({ scheme: 'file', pattern })),
      outputChannel,
      markdown: { isTrusted: false, supportHtml: false },
      initializationOptions: serverSettings,
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, leaveRoomForRankings(diagnostics));
        },
        workspace: {
          configuration: ({ items }) => items.map(({ section }) => (section === SECTION ? serverSettings() : null)),
        },
      },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    this.registerFeature(EDITOR_COMMANDS);
    // A warning can quote the settings of an untrusted workspace.
    this.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      if (type === MessageType.Error) void window.showErrorMessage(literal(message));
      else if (type === MessageType.Warning) void window.showWarningMessage(literal(message));
      else void window.showInformationMessage(literal(message));
    });
  }

  /** Only logs: the library's own notifications about a lost server do not say what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

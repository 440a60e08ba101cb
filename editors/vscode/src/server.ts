import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';
import type { LogOutputChannel } from 'vscode';
import { DidChangeConfigurationNotification } from 'vscode-languageclient/node';
import { findBinary } from './binary.ts';
import { Client } from './client.ts';
import { SECTION, serverSettings } from './settings.ts';
import type { Status } from './status.ts';
import { messageOf } from './text.ts';

const ADVICE = 'Restart it. If that does not help, read the output, or set kleene.path to a build for this system.';

interface Run {
  binary: string;
  child: ChildProcess;
  client: Client;
  started: Promise<void>;
}

/** Starts, watches and stops the server's process. */
export class Server {
  readonly #extensionFolder: string;
  readonly #output: LogOutputChannel;
  readonly #status: Status;
  #run: Run | undefined;
  #restarted = Promise.resolve();

  constructor(extensionFolder: string, output: LogOutputChannel, status: Status) {
    this.#extensionFolder = extensionFolder;
    this.#output = output;
    this.#status = status;
  }

  restart(): Promise<void> {
    return this.#restartIf(() => true);
  }

  /** Restarts if the settings now lead to another binary. */
  followPath(): Promise<void> {
    return this.#restartIf((binary) => binary !== this.#run?.binary);
  }

  async stop(): Promise<void> {
    const run = this.#run;
    this.#run = undefined;
    // The client logs a failure itself.
    await run?.client.dispose().catch(() => undefined);
    run?.child.kill();
  }

  /** Waits for a server that is starting. */
  async client(): Promise<Client | undefined> {
    await this.#restarted;
    await this.#run?.started;
    return this.#run?.client.isRunning() ? this.#run.client : undefined;
  }

  async sendSettings(): Promise<void> {
    const client = await this.client();
    await client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [SECTION]: serverSettings() },
    });
  }

  /** Restarts take turns, but none waits for the server's first answer: a wrong program may never give one. */
  #restartIf(isWanted: (binary: string) => boolean): Promise<void> {
    this.#restarted = this.#restarted.then(async () => {
      try {
        const binary = findBinary(this.#extensionFolder);
        if (!isWanted(binary)) return;
        this.#status.starting();
        await this.stop();
        this.#start(binary);
      } catch (error) {
        await this.stop();
        this.#status.failed(messageOf(error));
      }
    });
    return this.#restarted;
  }

  #start(binary: string): void {
    const child = spawn(binary, ['lsp'], { cwd: dirname(binary), windowsHide: true });
    const client = new Client(child, this.#output);
    const fail = (reason: string) => {
      if (this.#run?.child !== child) return;
      this.#status.failed(`${reason}. ${ADVICE}`);
      void this.stop();
    };
    child.on('error', (error) => {
      fail(`The server could not start: ${error.message}`);
    });
    child.on('exit', (code, signal) => {
      fail(`The server ended with ${signal ?? `status ${String(code)}`}`);
    });
    const started = client.start().then(
      () => {
        if (this.#run?.child === child)
          this.#status.running(client.initializeResult?.serverInfo?.version ?? '', binary);
      },
      (error: unknown) => {
        fail(`The server could not start: ${messageOf(error).replace(/\.$/, '')}`);
      },
    );
    this.#run = { binary, child, client, started };
  }
}

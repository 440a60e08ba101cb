import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, globSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { eventually } from './eventually.ts';

export const REPOSITORY = resolve(import.meta.dirname, '../../..');

/** The binary under test. */
export const SERVER = resolve(process.env.KLEENE_SERVER ?? join(REPOSITORY, 'target/debug/kleene'));

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  // Whatever is suggested then comes from the server, when it is asked for.
  'editor.wordBasedSuggestions': 'off',
  'editor.quickSuggestions': { other: false, comments: false, strings: false },
};

export function write(path: string, content: string | object, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode });
}

/** A temporary folder with a copy of a workspace, and a code-server that has the packaged extension. */
export class Sandbox {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'kleene-vscode-')));
  readonly project = join(this.folder, 'release-kit');
  /** On the editor's PATH, and empty at first. */
  readonly bin = join(this.folder, 'bin');
  /** The server inside the installed extension. */
  readonly bundled: string;
  readonly #options = [
    ...['--config', join(this.folder, 'config.yaml')],
    ...['--user-data-dir', join(this.folder, 'data')],
    ...['--extensions-dir', join(this.folder, 'extensions')],
  ];
  #stop: (() => Promise<unknown>) | undefined;

  constructor(settings: object = {}) {
    cpSync(join(REPOSITORY, 'test-workspaces/release-kit-broken'), this.project, { recursive: true });
    write(join(this.folder, 'data/User/settings.json'), { ...QUIET, ...settings });
    this.setMachineSettings({});
    mkdirSync(this.bin);
    const vsix = join(this.folder, 'kleene.vsix');
    execFileSync('npm', ['run', 'package', '--', '--server', SERVER, '--out', vsix], { cwd: import.meta.dirname });
    execFileSync('code-server', [...this.#options, '--install-extension', vsix], { env: this.#environment() });
    const [bundled] = globSync(join(this.folder, 'extensions/kleene.*/server/kleene'));
    if (!bundled) throw new Error('The installed extension has no server.');
    this.bundled = bundled;
  }

  /** Settings of the user that concern this machine, which a remote editor keeps apart. */
  setMachineSettings(settings: object): void {
    write(join(this.folder, 'data/Machine/settings.json'), settings);
  }

  /** Starts code-server on loopback, and gives the address of the project in it. */
  async serve(...more: string[]): Promise<string> {
    const local = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'];
    const offline = ['--disable-telemetry', '--disable-update-check'];
    const child = spawn('code-server', [...this.#options, ...local, ...offline, ...more], {
      cwd: this.project,
      env: this.#environment(),
      // A process group of its own, so that its children can be ended with it.
      detached: true,
    });
    const kill = () => {
      if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    };
    const exited = once(child, 'exit');
    process.once('exit', kill);
    this.#stop = () => {
      process.off('exit', kill);
      kill();
      return exited;
    };
    let log = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (log += String(data)));
    return eventually(() => {
      const address = /listening on (http:\S+)/.exec(log)?.[1];
      if (!address) throw new Error(`code-server is not listening:\n${log}`);
      return `${address}?folder=${this.project}`;
    });
  }

  async remove(): Promise<void> {
    await this.#stop?.();
    rmSync(this.folder, { recursive: true, maxRetries: 10 });
  }

  #environment(): NodeJS.ProcessEnv {
    // Leaves out any kleene that the developer has installed.
    const inherited = (process.env.PATH ?? '').split(delimiter).filter((it) => !globSync(join(it, 'kleene')).length);
    return {
      HOME: this.folder,
      // The relative entry leads into the project, as a careless PATH does.
      PATH: ['bin', this.bin, ...inherited].join(delimiter),
      // Otherwise VS Code takes PATH from a login shell.
      VSCODE_CLI: '1',
      EXTENSIONS_GALLERY: '{}',
    };
  }
}

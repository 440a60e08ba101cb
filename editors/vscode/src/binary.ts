import { accessSync, chmodSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { workspace } from 'vscode';
import { configuredPath } from './settings.ts';

const NAME = process.platform === 'win32' ? 'kleene.exe' : 'kleene';

/** The server's absolute path, so that the system never searches for it. Throws an error that says what to do. */
export function findBinary(extensionFolder: string): string {
  const setting = configuredPath();
  const found = setting ? configured(setting) : (bundled(extensionFolder) ?? onPath(NAME));
  if (found) return found;
  throw new Error(
    setting
      ? `There is no program at "${setting}". Correct the setting kleene.path, or clear it.`
      : 'The server was not found. Put kleene on PATH and restart the server, or set kleene.path.',
  );
}

function configured(setting: string): string | undefined {
  const path = setting.replace(/^~(?=[\\/])/, () => homedir());
  if (isAbsolute(path)) return runnable(path);
  if (!/[\\/]/.test(path)) return onPath(path);
  const folder = workspace.workspaceFolders?.[0];
  if (!folder || !workspace.isTrusted) {
    throw new Error('A relative kleene.path needs a trusted workspace folder. Make it absolute, or trust the folder.');
  }
  return runnable(join(folder.uri.fsPath, path));
}

function bundled(extensionFolder: string): string | undefined {
  const path = join(extensionFolder, 'server', NAME);
  if (!existsSync(path)) return undefined;
  try {
    // Packing on Windows, and some installers, drop the execute bit.
    if (!isProgram(path)) chmodSync(path, 0o755);
  } catch {
    throw new Error(`The server cannot be run. Run chmod +x on "${path}", or set kleene.path.`);
  }
  return path;
}

function onPath(name: string): string | undefined {
  // A relative or empty entry could lead into the workspace.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => runnable(join(folder, name))).find(Boolean);
}

function runnable(path: string): string | undefined {
  return (process.platform === 'win32' ? [`${path}.exe`, path] : [path]).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

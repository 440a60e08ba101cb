import { workspace } from 'vscode';
import manifest from '../package.json' with { type: 'json' };

export const SECTION = 'kleene';

/** The server warns about keys that it does not know. */
const EXTENSION_KEYS = ['path', 'trace.server'];

/** The one default that differs from the server's. */
const ALWAYS_SENT = 'diagnostics.workspace';

const SERVER_KEYS = Object.keys(manifest.contributes.configuration.properties)
  .map((key) => key.slice(`${SECTION}.`.length))
  .filter((key) => !EXTENSION_KEYS.includes(key));

/** Only what the user set, since a default that is sent would override what the server infers. */
export function serverSettings(): Record<string, unknown> {
  const configuration = workspace.getConfiguration(SECTION);
  const settings: Record<string, unknown> = {};
  for (const key of SERVER_KEYS) {
    const layers = configuration.inspect(key);
    if (key !== ALWAYS_SENT && layers?.globalValue === undefined && layers?.workspaceValue === undefined) continue;
    const [family = key, option] = key.split('.');
    const value = configuration.get(key);
    settings[family] = option === undefined ? value : { ...(settings[family] as object | undefined), [option]: value };
  }
  return settings;
}

/** Empty if unset. VS Code leaves out an untrusted workspace's value, as `restrictedConfigurations` asks. */
export function configuredPath(): string {
  const path = workspace.getConfiguration(SECTION).get('path');
  return typeof path === 'string' ? path.trim() : '';
}

import { Uri, window, workspace } from 'vscode';
import type { Client } from '../client.ts';
import type { Server } from '../server.ts';
import { literal, messageOf } from '../text.ts';
import { errorItem, routeItems } from './items.ts';
import { type Mapping, MappingsRequest, RouteRequest } from './protocol.ts';

export async function routeRequest(server: Server): Promise<void> {
  const client = await server.client();
  if (!client) {
    void window.showErrorMessage('Kleene is not running. Run "Kleene: Restart the server" first.');
    return;
  }
  const mappings = await client.sendRequest(MappingsRequest, {});
  if (mappings.length === 0) {
    void window.showInformationMessage('There is no mapping to route with. Open an intent-mapping.yaml first.');
    return;
  }
  const mapping = await choose(mappings);
  if (mapping) showRanking(client, mapping);
}

async function choose(mappings: Mapping[]): Promise<Mapping | undefined> {
  if (mappings.length === 1) return mappings[0];
  const active = window.activeTextEditor?.document.uri.toString();
  const open = mappings.find(({ uri }) => Uri.parse(uri).toString() === active);
  if (open) return open;
  const items = mappings.map((mapping) => {
    const path = workspace.asRelativePath(Uri.parse(mapping.uri));
    return { mapping, label: literal(mapping.name), description: path === mapping.name ? undefined : literal(path) };
  });
  return (await window.showQuickPick(items, { placeHolder: 'Choose a mapping', matchOnDescription: true }))?.mapping;
}

function showRanking(client: Client, { uri, name }: Mapping): void {
  // `sortByLabel` is not in the stable typings. Without it, a rule whose name is typed jumps to the top.
  const pick = Object.assign(window.createQuickPick(), { sortByLabel: false });
  pick.title = literal(`Route a request: ${name}`);
  pick.placeholder = 'Type a request to see where it goes';
  const update = async (text: string) => {
    const items = await client
      .sendRequest(RouteRequest, { uri, text })
      .then(routeItems, (error: unknown) => [errorItem(messageOf(error))]);
    // Answers may arrive out of order.
    if (text === pick.value) pick.items = items;
  };
  pick.onDidChangeValue(update);
  pick.onDidHide(() => {
    pick.dispose();
  });
  pick.show();
  void update('');
}

import { RequestType } from 'vscode-languageclient/node';

export interface Mapping {
  uri: string;
  name: string;
}

export interface Standing {
  rule: string;
  action: string | null;
  hard: number;
  soft: number;
  priority: number | null;
  excluded_by: string | null;
  contends: boolean;
}

/** What `kleene route --format json` prints. */
export interface Route {
  state: Record<string, 'T' | 'F' | 'U'>;
  outcome: 'routed' | 'tie' | 'fallback' | 'unrouted';
  action: string | null;
  top: string[];
  ranking: Standing[];
}

export const MappingsRequest = new RequestType<Record<string, never>, Mapping[], void>('kleene/mappings');
export const RouteRequest = new RequestType<{ uri: string; text: string }, Route, void>('kleene/route');

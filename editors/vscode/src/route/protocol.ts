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

/** A keyword that occurs in the request, and the longer word that holds it. */
export interface Sighting {
  keyword: string;
  within: string | null;
}

export interface Cause extends Sighting {
  overrides: Sighting | null;
}

/** What `kleene route --format json` prints. */
export interface Route {
  state: Record<string, 'T' | 'F' | 'U'>;
  /** Missing from an older server, which `kleene.path` may name. */
  set_by?: Record<string, Cause>;
  outcome: 'routed' | 'tie' | 'fallback' | 'unrouted';
  action: string | null;
  top: string[];
  ranking: Standing[];
}

export const MappingsRequest = new RequestType<Record<string, never>, Mapping[], void>('kleene/mappings');
export const RouteRequest = new RequestType<{ uri: string; text: string }, Route, void>('kleene/route');

import { type QuickPickItem, ThemeIcon } from 'vscode';
import { literal } from '../text.ts';
import type { Cause, Route, Sighting, Standing } from './protocol.ts';

/** A mapping may have thousands of rules, and the list is sent again for each key. */
const MOST_RULES = 100;

/** The outcome, then the rules from first place down. */
export function routeItems(route: Route): QuickPickItem[] {
  const rules = route.ranking.slice(0, MOST_RULES).map((standing) => ruleItem(standing, route));
  const hidden = route.ranking.length - rules.length;
  return [outcomeItem(route), ...rules, ...(hidden > 0 ? [item('ellipsis', `and ${hidden} more`)] : [])];
}

export function errorItem(message: string): QuickPickItem {
  return item('error', 'The request cannot be routed', undefined, message);
}

function outcomeItem({ outcome, action, top, state, set_by }: Route): QuickPickItem {
  const known = Object.entries(state).filter(([, value]) => value !== 'U');
  const flags = known.map(([flag, value]) => `${flag} = ${value}${because(set_by?.[flag])}`).join(' · ') || 'No flag is set';
  switch (outcome) {
    case 'routed':
      return item('arrow-right', `Goes to ${action ?? 'no action'}`, `by ${top.join(', ')}`, flags);
    case 'fallback':
      return item('arrow-right', `Falls back to ${action ?? 'no action'}`, 'no rule matches', flags);
    case 'tie':
      return item('warning', 'Not routed', `a tie between ${top.join(', ')}`, flags);
    case 'unrouted':
      return item('warning', 'Not routed', 'no rule matches, and there is no fallback', flags);
  }
}

function because(cause: Cause | undefined): string {
  if (!cause) return '';
  const seen = ({ keyword, within }: Sighting) => (within === null ? `"${keyword}"` : `"${keyword}" in "${within}"`);
  return ` by ${seen(cause)}${cause.overrides ? `, overriding ${seen(cause.overrides)}` : ''}`;
}

function ruleItem({ rule, action, hard, soft, priority, excluded_by, contends }: Standing, route: Route) {
  const score = `${hard} hard, ${soft} soft${priority === null ? '' : `, priority ${priority}`}`;
  const whyNot = excluded_by === null ? 'does not match' : `excluded by ${excluded_by}`;
  const icon = contends ? (route.top.includes(rule) ? 'star-full' : 'circle-filled') : 'circle-slash';
  return item(icon, rule, `→ ${action ?? 'no action'} · ${contends ? score : whyNot}`);
}

function item(icon: string, label: string, description?: string, detail?: string): QuickPickItem {
  return {
    iconPath: new ThemeIcon(icon),
    label: literal(label),
    description: description && literal(description),
    detail: detail && literal(detail),
    // What is typed is a request, not a filter.
    alwaysShow: true,
  };
}

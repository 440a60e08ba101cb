import type { Diagnostic } from 'vscode';

/**
 * VS Code stacks the findings on a rule above its hover, with a line for each link, and shows 13 lines in all.
 * Where a rule has several, their links would hide its ranking. The messages name the same rules.
 */
export function leaveRoomForRankings(diagnostics: Diagnostic[]): Diagnostic[] {
  const stacks = new Map<string, Diagnostic[]>();
  for (const diagnostic of diagnostics.filter(isAboutRouting)) {
    const { line, character } = diagnostic.range.start;
    const key = `${line}:${character}`;
    stacks.set(key, [...(stacks.get(key) ?? []), diagnostic]);
  }
  for (const stack of stacks.values()) {
    if (stack.length > 1) for (const diagnostic of stack) diagnostic.relatedInformation = undefined;
  }
  return diagnostics;
}

/** The client library keeps the protocol's `data` on each diagnostic. */
function isAboutRouting(diagnostic: Diagnostic & { data?: { witness?: string } }): boolean {
  return diagnostic.data?.witness !== undefined;
}

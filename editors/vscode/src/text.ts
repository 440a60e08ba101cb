/**
 * VS Code draws `$(name)` as an icon in a list, and `[label](command:name)` as a link in a notification.
 * A zero-width space breaks both, also where a backslash would show.
 */
export function literal(text: string): string {
  return text.replace(/[$\]](?=\()/g, '$&\u200b');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

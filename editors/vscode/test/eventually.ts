import { setTimeout } from 'node:timers/promises';

/** Long, because only a failing test waits for all of it. */
export const PATIENCE_MS = 60_000;

/** Repeats `attempt` until it does not throw. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

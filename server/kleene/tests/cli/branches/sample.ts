import { Channel, type Message, type Recipient } from "./types";

type Unwrapped<T> = T extends Promise<infer U> ? U : T;

interface Options {
  retries?: number;
  onDrop?(message: Message): void;
}

/** Callers used to write `if (quiet) return;` themselves. */
const PLACEHOLDER = /\{\{if (\w+)\}\}(.*?)(?:\{\{else\}\})?/g;
const USAGE = `
  switch (channel) {
    case "fax": if (urgent) { resend(); }
  }`;

export class Dispatcher<T extends Message> {
  private readonly limit: number;

  constructor(private options: Options = {}) {
    this.limit = options.retries !== undefined ? options.retries : 3;
  }

  async send(message: T, to: Recipient): Promise<Unwrapped<boolean>> {
    if (to.optedOut) {
      if ((message as Message).kind !== "legal") {
        this.options.onDrop?.(message);
        return false;
      }
    } else if (
      to.hour >= 22 ||
      /* mornings are quiet too */
      to.hour < 7
    ) {
      return false;
    } else if (await to.inbox!.has<string>(message.id)) {
      return true;
    }
    for (let attempt = 0; attempt < this.limit; attempt++) {
      if (await to.deliver(message)) return true;
    }
    return false;
  }

  private cost = (channel: Channel, length: number): number => {
    switch (channel) {
      case Channel.Email:
      case Channel.Push:
        return 0;
      case Channel.Sms: {
        return (length > 160) ? 14 : 7;
      }
      default:
        throw new Error("if (channel) is unknown: " + USAGE);
    }
  };
}

export function digest(messages: Message[], name?: string): string[] {
  function rank(message: Message): number {
    switch (true) {
      case message.age > 30 && !message.pinned:
        return 2;
      default:
        return 1;
    }
  }
  return messages
    .sort((a, b) => rank(a) - rank(b))
    .map((m) => (m.templated ? m.text.replace(PLACEHOLDER, name ?? "") : m.text));
}

/// <reference lib="dom" />
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { eventually, PATIENCE_MS } from './eventually.ts';

/** For a step that is tried again: a popup closes, or stays empty, if it is asked for too early. */
const BRIEFLY = { timeout: 4000 };

export function launchBrowser(): Promise<Browser> {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** The text of each match, as a user reads it. */
export async function texts(locator: Locator): Promise<string[]> {
  return (await locator.allInnerTexts()).map((text) => text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim());
}

/** Waits for one of the matches to have such a text. */
export function shows(locator: Locator, pattern: RegExp): Promise<void> {
  return eventually(async () => {
    assert.match((await texts(locator)).join('\n'), pattern);
  });
}

/** The lines of a hover's table that are on the screen from top to bottom, with nothing over them. */
export function rowsInSight(hover: Locator): Promise<string[]> {
  return hover.locator('.monaco-tokenized-source').evaluate((table) => {
    const isShown = (x: number, y: number) => table.contains(document.elementFromPoint(x, y));
    const isInSight = ({ left, top, bottom }: DOMRect) => isShown(left + 1, top + 1) && isShown(left + 1, bottom - 1);
    // Each line is one span, with a box for each part if it wraps.
    const rows = [...table.querySelectorAll('span')].filter((row) => [...row.getClientRects()].every(isInSight));
    return rows.map((row) => row.textContent.replaceAll('\u00a0', ' '));
  });
}

/** A VS Code window, driven by keys and clicks. */
export class Workbench {
  readonly page: Page;
  readonly input: Locator;
  readonly rows: Locator;
  readonly notifications: Locator;
  readonly lines: Locator;

  private constructor(page: Page) {
    this.page = page;
    this.input = page.locator('.quick-input-box input');
    this.rows = page.locator('.quick-input-list .monaco-list-row:visible');
    this.notifications = page.locator('.notification-toast');
    this.lines = page.locator('.editor-instance .view-line');
  }

  static async open(browser: Browser, address: string, deviceScaleFactor = 1): Promise<Workbench> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, deviceScaleFactor });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort(),
    );
    await page.goto(address);
    await page.locator('.explorer-item').first().waitFor();
    return new Workbench(page);
  }

  /** Types into Quick Open, where `>` starts a command and `@` a symbol, and takes the row that has `label`. */
  async pick(query: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(query, BRIEFLY);
      await this.rows.filter({ hasText: label }).first().click(BRIEFLY);
    });
  }

  run(command: string): Promise<void> {
    return this.pick(`>${command}`, command);
  }

  async openFile(path: string): Promise<void> {
    await this.pick(path, path.slice(path.lastIndexOf('/') + 1));
    await this.isOpen(path);
  }

  isOpen(path: string): Promise<void> {
    return this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${path}"]`).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.cursorIsAt(line, column);
  }

  cursorIsAt(line: number, column: number): Promise<void> {
    return shows(this.page.locator('[id="status.editor.selection"]'), new RegExp(`Ln ${line}, Col ${column}\\b`));
  }

  /** Presses `keys` until `popup` shows. */
  async summon(keys: string[], popup: Locator): Promise<Locator> {
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      for (const key of keys) await this.page.keyboard.press(key);
      await popup.waitFor(BRIEFLY);
    });
    return popup;
  }

  /** Takes the code action with such a title at the cursor. */
  async takeAction(hasText: RegExp): Promise<void> {
    const action = await this.summon(['Control+.'], this.page.locator('.action-widget .monaco-list-row', { hasText }));
    await eventually(async () => {
      await this.page.keyboard.press('ArrowDown');
      assert.match((await action.getAttribute('class')) ?? '', /focused/);
    });
    await this.page.keyboard.press('Enter');
  }

  hover(hasText: string): Promise<Locator> {
    return this.summon(['Control+k', 'Control+i'], this.page.locator('.monaco-hover:visible', { hasText }));
  }

  squiggles(severity: 'error' | 'warning' | 'info', count: number): Promise<void> {
    return eventually(async () => {
      assert.equal(await this.page.locator(`.editor-instance .squiggly-${severity}`).count(), count);
    });
  }

  /** Waits for the status item to say this. */
  status(text: string): Promise<void> {
    return eventually(async () => {
      const label = await this.page.locator('[id="kleene.kleene.status"]').getAttribute('aria-label');
      assert.ok(label?.includes(text), `The status is: ${String(label)}`);
    });
  }
}

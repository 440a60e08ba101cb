// The packaged extension in one window of code-server. The tests run in order, and each builds on those before it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { eventually } from './eventually.ts';
import { Sandbox, SERVER, write } from './sandbox.ts';
import { launchBrowser, shows, texts, Workbench } from './workbench.ts';

const MAPPING = 'commands/release/intent-mapping.yaml';

const sandbox = new Sandbox();
const inProject = (path: string) => join(sandbox.project, path);
const read = (path: string) => readFileSync(inProject(path), 'utf8');

// A server that the workspace supplies. It writes down its process id, which also shows that it ran, and its input.
const PLANTED = inProject('bin/kleene');
const PID = join(sandbox.folder, 'planted.pid');
const INPUT = join(sandbox.folder, 'planted.input');
const plantedPid = () => Number(readFileSync(PID, 'utf8'));
write(PLANTED, `#!/usr/bin/env bash\necho $$ > '${PID}'\nexec '${SERVER}' "$@" < <(tee '${INPUT}')\n`, 0o755);

function configure(settings: object = {}): void {
  write(inProject('.vscode/settings.json'), { 'kleene.path': PLANTED, 'kleene.trace.server': 'verbose', ...settings });
}

configure();
chmodSync(sandbox.bundled, 0o644);

const browser = await launchBrowser();
const code = await Workbench.open(browser, await sandbox.serve());
const { page } = code;
const problems = page.locator('[id="status.problems"]');
after(async () => {
  await browser.close();
  await sandbox.remove();
});

let failed = false;

/** After a failure the window is in an unknown state, where each later test would only wait to fail too. */
function step(name: string, body: () => Promise<void>): void {
  void test(name, async (context) => {
    if (failed) {
      context.skip();
      return;
    }
    await body().catch(async (error: unknown) => {
      failed = true;
      const path = join(tmpdir(), `kleene-vscode-failure-${process.pid}.png`);
      await page.screenshot({ path });
      console.error(`The window is in ${path}`);
      throw error;
    });
  });
}

void describe('in an untrusted workspace', () => {
  step('the Problems panel fills before a file is opened', async () => {
    await shows(problems, /^2 4$/);
    assert.equal(await code.lines.count(), 0);
  });

  step('the bundled server runs, though it lost its execute bit and the workspace names another', async () => {
    await code.openFile(MAPPING);
    await code.status(`running from ${sandbox.bundled}`);
    await code.squiggles('error', 2);
    assert.ok(!existsSync(PID));
  });

  step('a missing server gives advice, and a relative entry of PATH is not searched', async () => {
    rmSync(sandbox.bundled);
    await code.run('Kleene: Restart the server');
    await shows(code.notifications, /The server was not found\. Put kleene on PATH/);
    await code.status('not running');
    await code.squiggles('error', 0);
    assert.ok(!existsSync(PID));
  });

  step('a restart finds the server on PATH', async () => {
    symlinkSync(SERVER, join(sandbox.bin, 'kleene'));
    await code.run('Kleene: Restart the server');
    await code.status(`running from ${join(sandbox.bin, 'kleene')}`);
    await code.squiggles('error', 2);
  });

  step("the user's own relative path is refused", async () => {
    sandbox.setMachineSettings({ 'kleene.path': 'bin/kleene' });
    await shows(code.notifications, /A relative kleene\.path needs a trusted workspace folder/);
    assert.ok(!existsSync(PID));
  });

  step("the workspace's server runs once it is trusted", async () => {
    await code.run('Workspaces: Manage Workspace Trust');
    await page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await code.status(`running from ${PLANTED}`);
    assert.ok(plantedPid() > 0);
    await page.keyboard.press('Escape');
    await code.run('Notifications: Clear All Notifications');
    await code.openFile(MAPPING);
  });
});

void describe('the server', () => {
  step('is replaced by a restart', async () => {
    const before = plantedPid();
    await code.run('Kleene: Restart the server');
    await eventually(() => {
      assert.notEqual(plantedPid(), before);
      assert.throws(() => process.kill(before, 0), { code: 'ESRCH' });
    });
    await code.status('is running');
    assert.deepEqual(await texts(code.notifications), []);
  });

  step('gives one message when it dies, whose button brings it back', async () => {
    process.kill(plantedPid(), 'SIGKILL');
    await shows(code.notifications, /The server ended with SIGKILL\. Restart it\./);
    await code.squiggles('error', 0);
    assert.equal(await code.notifications.count(), 1);
    await code.notifications.getByRole('button', { name: 'Restart' }).click();
    await code.squiggles('error', 2);
  });

  step('gives advice when kleene.path names a program that is no server', async () => {
    configure({ 'kleene.path': execFileSync('which', ['false'], { encoding: 'utf8' }).trim() });
    await shows(code.notifications, /Kleene is not running\..*set kleene\.path/);
    configure();
    await code.squiggles('error', 2);
    await code.run('Notifications: Clear All Notifications');
  });
});

void describe('settings', () => {
  step('apply without a restart or a warning', async () => {
    const before = plantedPid();
    configure({ 'kleene.checks': { 'intent/action_target': 'off' }, 'kleene.intent.engine': 'ranked' });
    await code.squiggles('error', 1);
    configure({ 'kleene.intent.builtin_actions': ['kit-shpi'], 'kleene.checks': { 'intent/shadowed_rule': 'info' } });
    await code.squiggles('info', 1);
    await code.squiggles('error', 1);
    configure();
    await code.squiggles('error', 2);
    assert.equal(plantedPid(), before);
    assert.deepEqual(await texts(code.notifications), []);
  });

  step('reach the server only where the user set them', () =>
    eventually(() => {
      const input = readFileSync(INPUT, 'utf8');
      const always = '"diagnostics":{"workspace":true}';
      assert.ok(input.includes(`"initializationOptions":{${always}}`), input);
      assert.ok(input.includes(`{"checks":{"intent/action_target":"off"},${always},"intent":{"engine":"ranked"}}`));
      assert.doesNotMatch(input, /"(path|profile|hosts)":/);
    }),
  );

  step('report on unopened files by default', async () => {
    await shows(problems, /^2 4$/);
    write(inProject('other/.kleene.yaml'), 'profile: lax\n');
    await shows(problems, /^3 4$/);
    configure({ 'kleene.diagnostics.workspace': false });
    await shows(problems, /^2 4$/);
  });

  step('are quoted in a warning as text', async () => {
    configure({ 'kleene.checks': { '[open](command:kleene.showOutput)': 'off' } });
    await shows(code.notifications, /\[open\]\(command:kleene\.showOutput\)/);
    assert.equal(await code.notifications.locator('.notification-list-item-message a').count(), 0);
    configure();
    await code.run('Notifications: Clear All Notifications');
  });
});

void describe('Route a request', () => {
  step('ranks the rules as the request is typed', async () => {
    await code.run('Kleene: Route a request');
    await shows(code.rows, /^Falls back to show_menu/);
    await page.keyboard.type('roll back');
    await shows(code.rows, /^Goes to show_help.*\nundo_help.*1 hard, 1 soft.*\nundo.*1 hard, 2 soft/);
    await shows(code.rows.first(), /has_undo = T by "roll back"$/);
    await code.input.fill('Unhelpful shipment');
    await shows(code.rows.first(), /has_help = T by "help" in "Unhelpful" · has_ship = T by "ship" in "shipment"$/);
    await code.input.fill('release notes');
    await shows(code.rows, /^Not routed.*a tie between ship, notes[^]*\nundo ?→.*excluded by has_ship/);
    // This is also the name of a rule.
    await code.input.fill('ship');
    await shows(code.rows, /^Goes to kit-ship.*\nship ?→.*\nship_beta/);
    await page.keyboard.press('Escape');
  });

  step('asks which mapping, and shows its text as text', async () => {
    const rules = [{ name: '$(bug)', conditions: { has_go: 'T' }, action: '$(zap)' }];
    write(inProject('other/intent-mapping.yaml'), { intent_flags: { has_go: { keywords: ['go'] } }, rules });
    // Its action is no skill, and that error shows that the server has seen the file.
    await shows(problems, /^4 /);
    await code.openFile('skills/kit-ship/SKILL.md');
    await code.run('Kleene: Route a request');
    await code.rows.filter({ hasText: 'other/intent-mapping.yaml' }).click();
    await shows(code.rows, /^Not routed/);
    await page.keyboard.type('go');
    await shows(code.rows, /^Goes to \$\(zap\) ?by \$\(bug\).*\n\$\(bug\) ?→ \$\(zap\)/);
    await page.keyboard.press('Escape');
    rmSync(inProject('other'), { recursive: true });
  });
});

void describe('in the editor', () => {
  step('a skill has a squiggle', async () => {
    await code.openFile('skills/kit-rollback/SKILL.md');
    await code.squiggles('warning', 1);
  });

  step('a hover shows the ranking', async () => {
    await code.openFile(MAPPING);
    await code.goTo(21, 11);
    const hover = await code.hover('priority');
    await shows(hover, /hard soft .*\b1 undo_help .*\b2 undo /);
  });

  step('a quick fix applies', async () => {
    await code.goTo(28, 13);
    const fix = page.locator('.action-widget .monaco-list-row.focused', { hasText: /Change to .?kit-ship/ });
    await code.summon(['Control+.'], fix);
    await page.keyboard.press('Enter');
    await code.squiggles('error', 1);
    await page.keyboard.press('Control+s');
    await eventually(() => {
      assert.match(read(MAPPING), /action: kit-ship\n {4}params/);
    });
  });

  step('a flag and an action lead to their definitions', async () => {
    await code.goTo(22, 18);
    await page.keyboard.press('F12');
    await code.cursorIsAt(10, 3);
    await code.goTo(23, 13);
    await page.keyboard.press('F12');
    await code.isOpen('skills/kit-rollback/SKILL.md');
    await code.openFile(MAPPING);
  });

  step('a rule is a symbol', async () => {
    await code.pick('@ship_beta', 'ship_beta');
    await code.cursorIsAt(26, 11);
  });

  step('an action is completed', async () => {
    await code.goTo(43, 11);
    await page.keyboard.press('Shift+End');
    await page.keyboard.type('kit-ch');
    const suggestion = page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'kit-changelog' });
    await code.summon(['Control+Space'], suggestion);
    await page.keyboard.press('Enter');
    await shows(code.lines, /^fallback:\naction: kit-changelog$/m);
  });

  step('renaming a skill changes its folder, its name and its mentions', async () => {
    await code.goTo(34, 13);
    await (await code.summon(['F2'], page.locator('input.rename-input:focus'))).fill('kit-publish');
    await page.keyboard.press('Enter');
    await shows(code.lines, /action: kit-publish/);
    await eventually(async () => {
      await code.run('File: Save All Files');
      assert.match(read('skills/kit-publish/SKILL.md'), /^name: kit-publish$/m);
      assert.equal(read(MAPPING).match(/action: kit-publish$/gm)?.length, 2);
    });
    assert.ok(!existsSync(inProject('skills/kit-ship')));
  });

  step('a link follows a file that is renamed in the explorer', async () => {
    write(inProject('guide.md'), '# Guide\n');
    write(inProject('index.md'), 'Read [the guide](guide.md).\n');
    await page.locator('.explorer-item', { hasText: 'guide.md' }).click();
    await page.keyboard.press('F2');
    await page.locator('.explorer-item input').fill('docs/user guide.md');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'OK' }).click();
    await eventually(async () => {
      await code.run('File: Save All Files');
      assert.equal(read('index.md'), 'Read [the guide](docs/user%20guide.md).\n');
    });
  });

  step('a code opens its manual page', async () => {
    write(inProject('CLAUDE.md'), '@docs/gone.md\n');
    await code.openFile('CLAUDE.md');
    await code.squiggles('warning', 1);
    await page.keyboard.press('End');
    await (await code.hover('config/missing_import')).locator('a.code-link').click();
    await code.isOpen('config/missing_import.md');
    await shows(code.lines, /^# config\/missing_import \(warning\)$/m);
  });

  step('a check is ignored in a file, or turned off', async () => {
    await code.openFile('CLAUDE.md');
    await code.squiggles('warning', 1);
    await code.takeAction(/Ignore .* in this file/);
    await code.squiggles('warning', 0);
    await page.keyboard.press('Control+z');
    await code.squiggles('warning', 1);
    await code.takeAction(/Turn .* off/);
    await code.squiggles('warning', 0);
    await eventually(async () => {
      await code.run('File: Save All Files');
      assert.match(read('.kleene.yaml'), /^# Makes .*\nchecks:\n {2}config\/missing_import: off\n$/);
    });
  });

  step('an agent in TOML has a squiggle', async () => {
    write(inProject('.codex/agents/scout.toml'), 'name = "scout"\n');
    await code.openFile('scout.toml');
    await code.squiggles('error', 1);
  });

  step('accepting a key opens its values', async () => {
    await code.openFile('.kleene.yaml');
    await page.keyboard.press('Control+End');
    await page.keyboard.type('prof');
    const suggestions = page.locator('.suggest-widget .monaco-list-row:visible');
    await code.summon(['Control+Space'], suggestions.filter({ hasText: 'profile' }));
    await page.keyboard.press('Enter');
    await shows(suggestions, /^default\nstrict$/);
  });
});

// On public mappings, a rule's findings leave room for its ranking in a hover of the default size.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, globSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { eventually } from './eventually.ts';
import { REPOSITORY, Sandbox, SERVER } from './sandbox.ts';
import { launchBrowser, rowsInSight, texts, Workbench } from './workbench.ts';

const CORPUS = resolve(REPOSITORY, process.env.KLEENE_SHARED ?? '../shared', 'corpus/intent');
const PLUGINS = ['corpus', 'blueprint-early'];
const SEVERITIES = ['error', 'warning', 'info'];
/** The least that VS Code allows a hover, with its border. A window over 1000 pixels high allows more. */
const DEFAULT_HEIGHT = 252;

interface Finding {
  path: string;
  severity: string;
  message: string;
  start: { line: number };
  data?: { witness?: string };
}

interface Rule {
  name: string;
  line: number;
  column: number;
  /** Those on its name, which the editor stacks above the hover. The most severe is first. */
  stacked: Finding[];
}

const sandbox = new Sandbox();
for (const plugin of PLUGINS) cpSync(join(CORPUS, plugin), join(sandbox.project, plugin), { recursive: true });
const browser = await launchBrowser();
after(async () => {
  await browser.close();
  await sandbox.remove();
});
const code = await Workbench.open(browser, await sandbox.serve('--disable-workspace-trust'));

function kleene(...args: string[]): unknown {
  return JSON.parse(spawnSync(SERVER, [...args, '--format', 'json'], { cwd: sandbox.project, encoding: 'utf8' }).stdout);
}

/** The rules that have a finding on any of their lines. */
function rulesWithFindings(mapping: string): Rule[] {
  const { findings } = kleene('check', mapping) as { findings: Finding[] };
  const lines = readFileSync(join(sandbox.project, mapping), 'utf8').split('\n');
  const rules = new Map<number, Rule>();
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  for (const finding of findings.filter(({ path }) => path === mapping)) {
    // The nearest line above that starts a rule or a section.
    const line = lines.slice(0, finding.start.line).findLastIndex((text) => /^(\w| {2}- name:)/.test(text)) + 1;
    const [, before, name] = /^( {2}- name: "?)(\w+)/.exec(lines[line - 1] ?? '') ?? [];
    if (!before || !name) continue;
    const rule = rules.get(line) ?? { name, line, column: before.length + 1, stacked: [] };
    if (finding.start.line === line) rule.stacked.push(finding);
    rules.set(line, rule);
  }
  return [...rules.values()];
}

async function assertRankingInSight(mapping: string, { name, line, column, stacked }: Rule): Promise<void> {
  await code.goTo(line, column);
  const hover = await eventually(async () => {
    const popup = await code.hover('place ');
    assert.equal(await popup.locator('.marker').count(), stacked.length);
    return popup;
  });
  const box = await hover.boundingBox();
  assert.ok(box && box.height <= DEFAULT_HEIGHT, `The hover is ${String(box?.height)} pixels high.`);

  const [verdict = ''] = await texts(hover.locator('strong'));
  const request = /"(.*)"/.exec(verdict)?.[1] ?? assert.fail(`No request is in the verdict: ${verdict}`);
  assert.equal(request, stacked.find(({ data }) => data?.witness)?.data?.witness ?? request);
  const { top } = kleene('route', mapping, request) as { top: string[] };
  const rows = (await rowsInSight(hover)).join('\n');
  assert.match(rows, new RegExp(`^[> ] 1 +${top[0] ?? assert.fail('No rule is first.')} `, 'm'));
  assert.match(rows, new RegExp(`^> \\S+ +${name} `, 'm'));
}

for (const plugin of PLUGINS) {
  void test(`in ${plugin}, first place and the hovered rule are in sight`, async (context) => {
    const [mapping] = globSync(`${plugin}/**/intent-mapping.yaml`, { cwd: sandbox.project });
    assert.ok(mapping);
    const rules = rulesWithFindings(mapping);
    assert.notEqual(rules.length, 0);
    await code.openFile(mapping);
    for (const rule of rules) await context.test(rule.name, () => assertRankingInSight(mapping, rule));
  });
}

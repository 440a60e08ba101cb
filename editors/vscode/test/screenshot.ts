// Takes docs/images/hover.png.
import { join } from 'node:path';
import { REPOSITORY, Sandbox } from './sandbox.ts';
import { launchBrowser, Workbench } from './workbench.ts';

const MARGIN = 12;

const sandbox = new Sandbox({
  'workbench.colorTheme': 'Default Light Modern',
  'editor.hover.above': false,
  'editor.lightbulb.enabled': 'off',
  'editor.stickyScroll.enabled': false,
});
const browser = await launchBrowser();
try {
  const code = await Workbench.open(browser, await sandbox.serve('--disable-workspace-trust'), 2);
  await code.openFile('commands/release/intent-mapping.yaml');
  await code.squiggles('warning', 2);
  await code.goTo(21, 11);
  const popup = await code.hover('priority');
  const hover = await popup.boundingBox();
  const editor = await code.page.locator('.editor-instance').boundingBox();
  const first = await code.lines.filter({ hasText: /^rules:/ }).boundingBox();
  if (!hover || !editor || !first) throw new Error('The hover is not on the screen.');
  const [x, y] = [editor.x, first.y];
  const clip = { x, y, width: hover.x + hover.width + MARGIN - x, height: hover.y + hover.height + MARGIN - y };
  await code.page.screenshot({ path: join(REPOSITORY, 'docs/images/hover.png'), clip, animations: 'disabled' });
} finally {
  await browser.close();
  await sandbox.remove();
}

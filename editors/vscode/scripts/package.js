// Makes a .vsix. docs/editors.md describes the options.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const EXTENSION = resolve(import.meta.dirname, '..');
const HOST = `${process.platform}-${process.arch}`;

const { values: options } = parseArgs({
  options: {
    server: { type: 'string' },
    'no-server': { type: 'boolean' },
    target: { type: 'string' },
    out: { type: 'string' },
  },
});

/**
 * npm runs scripts in the package's folder, but a path means what it did where it was typed.
 * @param {string} path
 */
function typed(path) {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function buildServer() {
  if (options.target && options.target !== HOST) {
    throw new Error(`This system is ${HOST}. Name a binary for ${options.target} with --server.`);
  }
  const command = ['build', '--release', '--locked', '--package', 'kleene', '--message-format=json-render-diagnostics'];
  const messages = execFileSync('cargo', command, {
    cwd: EXTENSION,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  // Only cargo knows where its target folder is.
  const path = /"executable":("(?:[^"\\]|\\.)*")/.exec(messages)?.[1];
  if (!path) throw new Error('cargo built no binary.');
  return String(JSON.parse(path));
}

/**
 * The licences of the bundled packages, which ask to be passed on.
 * @param {string[]} inputs
 */
function notices(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const licences = [...packages].sort().flatMap((folder) =>
    readdirSync(join(EXTENSION, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) =>
          `== ${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(EXTENSION, folder, name), 'utf8')}`,
      ),
  );
  return licences.join('\n');
}

/** @param {string} stage */
async function pack(stage) {
  if (!options['no-server']) {
    const name = (options.target ?? HOST).startsWith('win32') ? 'kleene.exe' : 'kleene';
    const server = options.server ? typed(options.server) : buildServer();
    cpSync(server, join(stage, 'server', name), { dereference: true });
  }
  const { metafile } = await build({
    absWorkingDir: EXTENSION,
    entryPoints: ['src/extension.ts'],
    outfile: join(stage, 'extension.cjs'),
    bundle: true,
    external: ['vscode'],
    platform: 'node',
    target: 'node20',
    metafile: true,
  });
  writeFileSync(join(stage, 'THIRD-PARTY-NOTICES.txt'), notices(Object.keys(metafile.inputs)));
  for (const name of ['package.json', 'README.md', 'LICENSE']) cpSync(join(EXTENSION, name), join(stage, name));
  // The stage holds only what ships, but vsce warns without this file.
  writeFileSync(join(stage, '.vscodeignore'), '');
  const name = options.target ? `kleene-${options.target}.vsix` : 'kleene.vsix';
  await createVSIX({
    cwd: stage,
    packagePath: options.out ? typed(options.out) : join(EXTENSION, name),
    target: options.target,
    dependencies: false,
    allowMissingRepository: true,
  });
}

const stage = mkdtempSync(join(tmpdir(), 'kleene-vsix-'));
try {
  await pack(stage);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true });
}

// Bundles the workspace into dist/. Third-party packages stay outside, as the root package's dependencies.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { makeArchives } from './postgres-archives.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

// Resolved by path, because npm makes no workspace links when it installs Recado from a git URL.
const workspace = {
  name: 'workspace',
  setup(bundler) {
    bundler.onResolve({ filter: /^@recado\// }, ({ path }) => {
      const [, name, ...rest] = path.split('/');
      const folder = existsSync(join(root, 'services', name)) ? 'services' : 'packages';
      return { path: join(root, folder, name, 'src', `${rest.join('/') || 'index'}.ts`) };
    });
  },
};

const forNode = await build({
  absWorkingDir: root,
  entryPoints: {
    recado: 'packages/cli/src/index.ts',
    index: 'packages/sdk/src/index.ts',
    adk: 'packages/sdk/src/adk/index.ts',
    testing: 'packages/cli/src/testing/index.ts',
    'migrate-postgres': 'packages/cli/src/testing/migrate-postgres.ts',
    'convert-worker': 'packages/readers/src/convert/worker.ts',
    'upload-process': 'packages/readers/src/upload-process.ts',
    'transcriber-process': 'packages/models/src/local/transcriber-process.ts',
    'lease-renewer-thread': 'packages/platform/src/work/lease-renewer-thread.ts',
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  format: 'esm',
  metafile: true,
  plugins: [workspace],
  write: false,
});

const forBrowser = await build({
  absWorkingDir: root,
  entryPoints: [
    { in: 'services/dashboard/browser/main.tsx', out: 'dashboard' },
    { in: 'services/dashboard/browser/bull-board.ts', out: 'bull-board' },
    { in: 'services/dashboard/browser/styles/index.css', out: 'dashboard' },
  ],
  outdir: dist,
  bundle: true,
  minify: true,
  format: 'esm',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  plugins: [workspace],
  write: false,
});

// The widget is one classic script with its styles inside, so that a page's policy needs to allow no stylesheet.
const forWidget = { absWorkingDir: root, bundle: true, minify: true, charset: 'utf8', write: false };
const widgetStyles = await build({
  ...forWidget,
  entryPoints: ['services/ingest/widget/styles/index.css'],
  target: 'safari16.4',
});
const widget = await build({
  ...forWidget,
  entryPoints: ['services/ingest/widget/main.tsx'],
  outfile: join(dist, 'widget.js'),
  format: 'iife',
  target: 'es2022',
  plugins: [workspace],
  define: { STYLES: JSON.stringify(widgetStyles.outputFiles[0].text) },
});

// What `recado init` writes.
const starters = ['recado.config.ts', 'agent.test.ts', '.env.example'].map((name) => ({
  path: join(dist, `starter-${name}.txt`),
  text: readFileSync(join(root, 'examples/starter', name), 'utf8'),
}));

const outputFiles = [...forNode.outputFiles, ...forBrowser.outputFiles, ...widget.outputFiles, ...starters];

// Unchanged files are left alone, so a build never disturbs a Recado that is running from dist/.
mkdirSync(dist, { recursive: true });
for (const { path, text } of outputFiles) {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
const built = new Set(outputFiles.map(({ path }) => path));
for (const name of readdirSync(dist)) {
  if (name.endsWith('.js') && !built.has(join(dist, name))) rmSync(join(dist, name));
}

// The PDF reader needs these 1.2 MB of pdfjs-dist, whose whole package is 40 MB. Their licence is among them.
cpSync(join(root, 'node_modules/pdfjs-dist/cmaps'), join(dist, 'cmaps'), { recursive: true, force: false });

const migrationFiles = Object.keys(forNode.metafile.inputs).filter((file) =>
  /migrat|database\/schema/.test(file),
);
await makeArchives(migrationFiles.sort().map((file) => join(root, file)));

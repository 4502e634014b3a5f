// npm's `prepare` step. It runs on whatever Node the user has, so it is plain JavaScript.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_prefix: prefix, ...env } = process.env;
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2], env });

// Given a git URL and --global, npm prepares its clone as a global install too: it fetches none of the build's tools,
// and links the clone, which it is about to delete, where the package is to go.
if (isGlobal === 'true' && !existsSync('node_modules/electron-vite')) {
  run('npm ci --ignore-scripts --include=dev --no-audit --no-fund');
  const home = join(
    prefix ?? process.env.npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    'spoor',
  );
  const isCloned = /git-clone[^\\/]*$/.test(process.cwd());
  if (
    isCloned &&
    lstatSync(home, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(home) === realpathSync('.')
  ) {
    unlinkSync(home);
    mkdirSync(home);
  }
}
run('npm run -s build');

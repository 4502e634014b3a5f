// npm's `prepare` step. It runs on whatever Node the user has, so it is plain JavaScript.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { npm_config_global: isGlobal, npm_config_prefix: _, ...env } = process.env;
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2], env });

// Given a git URL and --global, npm readies its clone with an install that is global too, and so fetches none of the
// build's tools. Only its second call of this step counts.
if (isGlobal === 'true' && !existsSync('node_modules/electron-vite')) {
  if (env._PACOTE_NO_PREPARE_) process.exit();
  run('npm ci --ignore-scripts --include=dev --no-audit --no-fund');
}
run('npm run -s build');

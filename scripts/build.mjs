// Builds the CLI into dist/ and the web app into .next/.
import { runNode } from './run.mjs';

runNode('scripts/bundle.mjs');
runNode('node_modules/next/dist/bin/next', ['build']);

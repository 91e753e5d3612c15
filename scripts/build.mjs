// Builds the CLI into dist/ and the web app into .next/.
import './bundle.mjs';
import { runBin } from './run.mjs';

runBin('next/dist/bin/next', ['build']);

// Serves the pages from source, with hot reloading. A change under server/ needs a restart.
import './bundle.mjs';

process.env.CROSSCHECK_DEV = 'true';
await import('../bin/crosscheck.js');

import { PHASE_DEVELOPMENT_SERVER } from 'next/constants.js';

/** Next.js fixes its base path in the build. server/web/load-pages.ts replaces this at start. */
const BASE_PATH_PLACEHOLDER = '/__base__';

/** @returns {import('next').NextConfig} */
export default function config(phase) {
  const basePath = phase === PHASE_DEVELOPMENT_SERVER ? '' : BASE_PATH_PLACEHOLDER;
  return {
    basePath,
    env: { NEXT_PUBLIC_BASE_PATH: basePath },
    poweredByHeader: false,
    devIndicators: false,
    agentRules: false,
    // Loading every page at the start would hold up the first one, and the first list of the cluster.
    experimental: { preloadEntriesOnStart: false },
    images: { unoptimized: true },
    turbopack: { root: import.meta.dirname },
    // `npm run typecheck` does that, and an install should not wait for it.
    typescript: { ignoreBuildErrors: true },
  };
}

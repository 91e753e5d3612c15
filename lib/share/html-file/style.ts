import { DARK, LIGHT } from '../palette';
import type { Palette } from '../palette';

function theme({ tones, ...colours }: Palette): string {
  const variables = Object.entries(colours).map(([name, value]) => `--${name}: ${value};`);
  const classes = Object.entries(tones).map(([tone, { fill, edge, text }]) => {
    return `.${tone} { --fill: ${fill}; --edge: ${edge}; --ink: ${text}; }`;
  });
  return [`:root { ${variables.join(' ')} }`, ...classes].join('\n');
}

export const STYLE = `
${theme(LIGHT)}
@media screen and (prefers-color-scheme: dark) { ${theme(DARK)} }
* { box-sizing: border-box; margin: 0; print-color-adjust: exact; }
body { background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 14px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; }
main { display: grid; gap: 16px; max-width: 1100px; margin: auto; padding: 32px 16px; }
main > *, .stack > * { min-width: 0; }
h1 { font-size: 22px; line-height: 1.3; letter-spacing: -0.01em; }
h2 { font-size: 15px; }
a { color: var(--accent); }
ul { padding: 0; list-style: none; }
li + li { margin-top: 8px; padding-top: 8px; border-top: 1px solid var(--line); }
code, pre { font: 12.5px/1.6 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
pre { padding: 8px 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); }
small { display: block; color: var(--muted); font-size: 12px; }
summary { cursor: pointer; font-weight: 600; }
details[open] > summary { margin-bottom: 12px; }
.stack { display: grid; gap: 12px; align-content: start; }
.panel { padding: 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
.caveat { background: var(--fill); color: var(--ink); font-weight: 600; }
.note { border-left: 3px solid var(--accent); white-space: pre-wrap; }
.selected { padding-left: 10px; box-shadow: inset 2px 0 var(--accent); }
.badge { padding: 2px 8px; border-radius: 4px; background: var(--fill); color: var(--ink);
  font-size: 12px; font-weight: 600; white-space: nowrap; }
.tree li { margin-top: 4px; padding: 0; border: 0; }
.tree .below { padding-left: 10px; border-left: 2px solid var(--line); }
.blocker { color: var(--ink); }
.verdict { display: grid; gap: 16px; }
.chart { --label: 0px; position: relative; font-size: 12px; }
.lane { position: relative; display: grid; padding: 3px 0; }
.lane > span { overflow: hidden; color: var(--muted); text-overflow: ellipsis; white-space: nowrap; }
.track { position: relative; height: 22px; overflow: hidden; }
.track > div { position: absolute; top: 0; height: 22px; min-width: 3px; overflow: hidden;
  line-height: 22px; text-indent: 7px; text-overflow: ellipsis; white-space: nowrap; }
.bar { background: var(--fill); color: var(--ink); box-shadow: inset 2px 0 var(--edge); }
.caption { padding-right: 6px; color: var(--ink); text-align: right; }
.track > .mark { top: 4px; height: 14px; border-radius: 2px; background: var(--edge); }
.tick { color: var(--muted); box-shadow: inset 1px 0 var(--line); }
.bands, .bands > div { position: absolute; top: 0; bottom: 0; pointer-events: none; }
.bands { left: var(--label); right: 0; }
.shade { background: var(--shade); }
.hatch { background: linear-gradient(135deg, var(--hatch) 0 10%, transparent 0 50%,
  var(--hatch) 0 60%, transparent 0) 0 0 / 8px 8px; }
.cursor { width: 2px; background: var(--accent); }
@media (min-width: 720px) {
  .verdict { grid-template-columns: minmax(0, 1fr) minmax(0, 2.4fr); gap: 32px; }
  .chart { --label: 190px; }
  .lane { grid-template-columns: var(--label) 1fr; align-items: center; }
  .lane > span { padding-right: 12px; }
}`;

import { describe, expect, test } from 'vitest';
import { workloadNameOf } from '@/lib/controllers/pod';
import type { LogLines, ObjectSeen, Observation } from '@/lib/model/observation';
import type { Finding, RuleId, Verdict } from '@/lib/model/verdict';
import { ProfileSet } from '@/lib/profiles/profile-set';
import type { Profile } from '@/lib/profiles/schema';
import { Engine } from '../engine';
import { settle } from '../settle';
import { LiveEngine } from './live-engine';
import { anvil, NOW, operatorPod, ready } from './observations';

/** What one cluster shows, or what each of several does. */
export type Scene =
  | Observation[]
  | {
      clusters: Observation[][];
      profile?: Profile['kinds'][number];
      /** Set where the scene can only be a capture, such as one that lacks a listing. */
      isOnlyACapture?: boolean;
    };

export const onlyAsCapture = (observations: Observation[]): Scene => {
  return { clusters: [observations], isOnlyACapture: true };
};

function unpack(scene: Scene): { clusters: Observation[][]; profiles: Profile[] } {
  if (Array.isArray(scene)) return { clusters: [scene], profiles: [] };
  const { clusters, profile } = scene;
  return { clusters, profiles: profile ? [{ version: 1, name: 'forge', kinds: [profile] }] : [] };
}

function verdictOnNorth(engines: Engine[]): Verdict {
  settle(engines);
  const subject = engines[0]?.judged().find(({ key }) => key.name === 'north');
  if (!subject) throw new Error('the scene has no resource called north');
  return subject.verdict;
}

/** The verdict on the resource called `north` in the first cluster of a capture. */
export function verdictIn(scene: Scene): Verdict {
  const { clusters, profiles } = unpack(scene);
  const settings = { profiles: new ProfileSet(profiles), rules: {} };
  const engines = clusters.map((observations, index) => {
    const identity = { key: `site-${index}`, cluster: `site-${index}` };
    const engine = new Engine({ identity, now: () => NOW, settings });
    engine.observe(observations);
    return engine;
  });
  return verdictOnNorth(engines);
}

/** A live log comes from a pod, which a capture may leave out. */
function podsFor(logs: LogLines[], objects: ObjectSeen[]): ObjectSeen[] {
  const known = objects.map(({ object }) => object.metadata.name);
  const names = new Set(logs.map(({ origin }) => origin.pod ?? ''));
  return [...names]
    .filter((name) => !known.includes(name))
    .map((name) => {
      if (!workloadNameOf(name).startsWith('north')) return operatorPod(ready(), name);
      const spec = { containers: [{ name: 'manager' }] };
      return anvil({
        kind: 'Pod',
        apiVersion: 'v1',
        name,
        owner: 'Anvil/north',
        spec,
        status: ready(),
      });
    });
}

/** Plays a scene to a live engine: a list, then each watched change at its own time, and then the logs. */
function play(observations: Observation[], profiles: Profile[], index: number): Engine {
  const logs = observations.filter((one) => one.type === 'log');
  const objects = observations.filter((one) => one.type === 'object');
  const watched = objects.filter(({ at }) => at !== undefined);
  const live = new LiveEngine([], profiles, `site-${index}`);
  live.now = Math.min(NOW, ...watched.map(({ at = NOW }) => at - 1));
  const listed = observations.filter(
    (one) => one.type !== 'log' && !watched.some((seen) => seen === one),
  );
  live.start(...listed, ...podsFor(logs, objects));
  for (const seen of watched) {
    live.now = Math.max(live.now, seen.at ?? NOW);
    live.see(seen);
  }
  live.now = NOW;
  return live.see(...logs).engine;
}

function liveVerdictIn(scene: Scene): Verdict {
  const { clusters, profiles } = unpack(scene);
  return verdictOnNorth(clusters.map((observations, index) => play(observations, profiles, index)));
}

export const findingsIn = (scene: Scene): Finding[] => verdictIn(scene).findings;

export interface RuleTable {
  /** Each with a part of the summary that it must give. */
  fires: Record<string, [summary: string, scene: Scene]>;
  /** These give a finding that rests on a guess, and so is only `info`. */
  hints?: Record<string, Scene>;
  /** These are inside their grace period, and must be shown as pending. */
  isPending?: Record<string, Scene>;
  /** These give no finding of any severity. */
  staysQuiet: Record<string, Scene>;
}

/** Runs every row of a rule's table twice, as a capture and as a live cluster, which must agree. */
export function testRule(
  id: RuleId,
  { fires, hints = {}, isPending = {}, staysQuiet }: RuleTable,
): void {
  const ofRule = <Item extends { rule: RuleId }>(items: Item[] = []): Item[] =>
    items.filter(({ rule }) => rule === id);
  const isHint = ({ grounds, severity }: Finding): boolean =>
    grounds?.basis === 'guessed' && severity === 'info';
  const rowsFor = <Row>(rows: Record<string, Row>, sceneOf: (row: Row) => Scene) =>
    Object.entries(rows).flatMap(([title, row]) => {
      const scene = sceneOf(row);
      const asCapture = [`${title}, as a capture`, row, () => verdictIn(scene)] as const;
      const live = [`${title}, live`, row, () => liveVerdictIn(scene)] as const;
      return !Array.isArray(scene) && scene.isOnlyACapture ? [asCapture] : [asCapture, live];
    });
  const itself = (scene: Scene): Scene => scene;

  describe(id, () => {
    test.each(rowsFor(fires, ([, scene]) => scene))('fires on %s', (_title, [summary], judge) => {
      const findings = ofRule(judge().findings);
      expect(findings.map((finding) => finding.summary)).toEqual([
        expect.stringContaining(summary),
      ]);
      expect(findings.filter(isHint)).toEqual([]);
    });
    test.each(rowsFor(hints, itself))('only hints at %s', (_title, _scene, judge) => {
      expect(ofRule(judge().findings).map(isHint)).toEqual([true]);
    });
    test.each(rowsFor(isPending, itself))('is pending on %s', (_title, _scene, judge) => {
      const { findings, pending } = judge();
      expect(ofRule(findings)).toEqual([]);
      expect(ofRule(pending).map(({ dueAt }) => dueAt > NOW)).toEqual([true]);
    });
    test.each(rowsFor(staysQuiet, itself))('stays quiet on %s', (_title, _scene, judge) => {
      expect(ofRule(judge().findings).map(({ summary }) => summary)).toEqual([]);
    });
  });
}

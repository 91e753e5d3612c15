import { describe, expect, test } from 'vitest';
import type { Observation } from '@/lib/model/observation';
import type { Finding, RuleId, Verdict } from '@/lib/model/verdict';
import { ProfileSet } from '@/lib/profiles/profile-set';
import type { Profile } from '@/lib/profiles/schema';
import { Engine } from '../engine';
import { settle } from '../settle';
import { NOW } from './observations';

/** What one cluster shows, or what each of several does. */
export type Scene =
  Observation[] | { clusters: Observation[][]; profile?: Profile['kinds'][number] };

/** The verdict on the resource called `north` in the first cluster of a capture. */
export function verdictIn(scene: Scene): Verdict {
  const { clusters, profile } = Array.isArray(scene)
    ? { clusters: [scene], profile: undefined }
    : scene;
  const profiles = new ProfileSet(profile ? [{ version: 1, name: 'forge', kinds: [profile] }] : []);
  const engines = clusters.map((observations, index) => {
    const identity = { key: `key-${index}`, cluster: `site-${index}`, type: 'capture' as const };
    const engine = new Engine({ identity, now: () => NOW, settings: { profiles, rules: {} } });
    engine.observe(observations);
    return engine;
  });
  settle(engines);
  const subject = engines[0]?.judged().find(({ key }) => key.name === 'north');
  if (!subject) throw new Error('the scene has no resource called north');
  return subject.verdict;
}

export const findingsIn = (scene: Scene): Finding[] => verdictIn(scene).findings;

export interface RuleTable {
  /** Each with the summary that it must give. */
  fires: Record<string, [summary: string, scene: Scene]>;
  staysQuiet: Record<string, Scene>;
}

export function testRule(id: RuleId, { fires, staysQuiet }: RuleTable): void {
  const summariesIn = (scene: Scene): string[] =>
    findingsIn(scene)
      .filter(({ rule }) => rule === id)
      .map(({ summary }) => summary);

  describe(id, () => {
    test.each(Object.entries(fires))('fires on %s', (_title, [summary, scene]) => {
      expect(summariesIn(scene)).toEqual([expect.stringContaining(summary)]);
    });
    test.each(Object.entries(staysQuiet))('stays quiet on %s', (_title, scene) => {
      expect(summariesIn(scene)).toEqual([]);
    });
  });
}

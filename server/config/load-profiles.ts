import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { memoised } from '@/lib/model/words';
import { matchesGroup, ProfileSet } from '@/lib/profiles/profile-set';
import type { Profile } from '@/lib/profiles/schema';
import { packageRoot } from '@/server/common/package-root';
import { UserError, messageOf } from '@/server/common/user-error';
import { parseYamlFile } from './yaml-file';

const BUILT_IN_FOLDER = path.join(packageRoot, 'lib', 'profiles', 'builtin');
/** Hidden names are left out, because a mounted ConfigMap keeps its own files under them. */
const YAML_FILE = /^[^.].*\.ya?ml$/;

function filesAt(location: string): string[] {
  try {
    if (!statSync(location).isDirectory()) return [location];
    const names = readdirSync(location).filter((name) => YAML_FILE.test(name));
    return names.sort().map((name) => path.join(location, name));
  } catch (error) {
    throw new UserError(`Cannot read the profiles at ${location}: ${messageOf(error)}`);
  }
}

const MATCHED_GROUP = /match:\s+\{?\s*group: '?([^\s,'}]*)/g;

/** A test checks the built-in files against the schema, so here they need only its defaults. */
function parseBuiltIn(text: string): Profile {
  const profile = load(text) as Profile;
  for (const { references, pool } of profile.kinds) {
    if (pool) pool.members.group ??= '';
    for (const reference of references?.fields ?? []) {
      reference.group ??= '';
      reference.role ??= 'input';
    }
  }
  return profile;
}

/** Parsing the whole catalogue would slow down every scan, so a file waits until its group is met. */
function builtInProfiles(): (group: string) => Profile[] {
  const files = filesAt(BUILT_IN_FOLDER).map((file) => {
    const text = readFileSync(file, 'utf8');
    const groups = [...text.matchAll(MATCHED_GROUP)].map(([, group = '']) => group);
    return { text, groups };
  });
  const parse = memoised(parseBuiltIn);
  return (group) =>
    files
      .filter(({ groups }) => groups.some((pattern) => matchesGroup(pattern, group)))
      .map(({ text }) => parse(text));
}

async function readProfile(file: string): Promise<Profile> {
  // Building the schema would be a noticeable part of a small scan, and most users have no profile.
  const { profileSchema } = await import('@/lib/profiles/schema');
  return parseYamlFile(file, profileSchema);
}

/** Each path is a file or a folder. The user's profiles come last, so they win. */
export async function loadProfiles({
  paths,
  builtIn,
}: {
  paths: string[];
  builtIn: boolean;
}): Promise<ProfileSet> {
  const profiles = await Promise.all(paths.flatMap(filesAt).map(readProfile));
  return new ProfileSet(profiles, builtIn ? builtInProfiles() : undefined);
}

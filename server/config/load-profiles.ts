import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { profileSchema } from '@/lib/profiles/schema';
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

/** Each path is a file or a folder. The user's profiles come last, so they win. */
export function loadProfiles({
  paths,
  builtIn,
}: {
  paths: string[];
  builtIn: boolean;
}): ProfileSet {
  const files = (builtIn ? [BUILT_IN_FOLDER, ...paths] : paths).flatMap(filesAt);
  return new ProfileSet(files.map((file) => parseYamlFile(file, profileSchema)));
}

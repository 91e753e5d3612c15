import { clusterFolderOf } from './layout';

const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * Given the files that hold objects, returns the cluster that any file belongs to. Files outside
 * every cluster's folder join the only cluster or, among several, form one named `fallback`.
 */
export function clusterNamer(objectPaths: string[], fallback: string): (path: string) => string {
  const folders = new Map<string, string | undefined>();
  for (const path of objectPaths) {
    const folder = clusterFolderOf(path);
    if (folder) folders.set(folder.path, folder.name);
  }
  const names = new Map(
    [...folders].map(([path, name]) => [path, nameOf(path, name, folders) || fallback]),
  );
  const distinct = [...new Set(names.values())];
  const outside = distinct.length === 1 ? (distinct[0] ?? fallback) : fallback;
  const deepestFirst = [...names].sort(([a], [b]) => b.length - a.length);

  return (path) =>
    deepestFirst.find(([folder]) => path.startsWith(`${folder}/`))?.[1] ??
    clusterFolderOf(path)?.name ??
    outside;
}

function nameOf(
  path: string,
  name: string | undefined,
  folders: Map<string, string | undefined>,
): string {
  const others = [...folders].filter(([other]) => other !== path);
  if (name !== undefined) {
    // A named folder may hold a folder for each of several clusters.
    const parent = path.slice(0, path.lastIndexOf('/') + 1);
    const shared =
      lastPart(path) !== name &&
      others.some(
        ([other, otherName]) =>
          otherName === name && other.startsWith(parent) && other.includes(`clusters/${name}/`),
      );
    return shared ? `${name}/${lastPart(path)}` : name;
  }
  if (others.length === 0) return '';
  const clashes = others.some(
    ([other, otherName]) => (otherName ?? lastPart(other)) === lastPart(path),
  );
  return clashes ? path : lastPart(path);
}

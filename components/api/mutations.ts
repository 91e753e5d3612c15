import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { UseMutationOptions, UseMutationResult } from '@tanstack/react-query';
import { useRef } from 'react';
import type { Mute, MuteRequest } from '@/lib/api/mutes';
import type { Source } from '@/lib/api/overview';
import type { Snapshot, SnapshotRequest } from '@/lib/api/snapshots';
import { send } from './request';

type Edit<Answer, Input> = UseMutationResult<Answer, Error, Input>;

/** A button is disabled only at the next render, which the second half of a double click can beat. */
function useSingleMutation<Answer, Input>(
  options: UseMutationOptions<Answer, Error, Input>,
): Edit<Answer, Input> {
  const isRunning = useRef(false);
  const mutation = useMutation({ ...options, onSettled: () => (isRunning.current = false) });
  return {
    ...mutation,
    mutate(...args) {
      if (!isRunning.current) mutation.mutate(...args);
      isRunning.current = true;
    },
  };
}

/** Shows the effect at once, without waiting for the stream to announce it. */
function useEdit<Answer, Input>(
  mutationFn: (input: Input) => Promise<Answer>,
): Edit<Answer, Input> {
  const client = useQueryClient();
  return useSingleMutation({ mutationFn, onSuccess: () => void client.invalidateQueries() });
}

export function useAddMute(): Edit<Mute, MuteRequest> {
  return useEdit((request) => send('POST', 'mutes', request));
}

/** Takes the mute's id. */
export function useRemoveMute(): Edit<unknown, string> {
  return useEdit((id) => send('DELETE', `mutes/${encodeURIComponent(id)}`));
}

/** Takes the sources' keys. */
export function useRemoveSources(): Edit<unknown, string[]> {
  return useEdit((keys) =>
    Promise.all(keys.map((key) => send('DELETE', `sources/${encodeURIComponent(key)}`))),
  );
}

/** Takes whether they are to be shared. */
export function useShareUpload(sources: string[]): Edit<unknown, boolean> {
  const routes = sources.map((key) => `sources/${encodeURIComponent(key)}/shared`);
  return useEdit((shared) =>
    Promise.all(routes.map((route) => send(shared ? 'PUT' : 'DELETE', route))),
  );
}

/** Null goes back to the selection that the server was started with. */
export function useSetSelection(source: string): Edit<unknown, Source['selection']> {
  const route = `sources/${encodeURIComponent(source)}/selection`;
  return useEdit((selection) =>
    selection ? send('PUT', route, selection) : send('DELETE', route),
  );
}

export function useCreateSnapshot(): Edit<Snapshot, SnapshotRequest> {
  return useSingleMutation({
    mutationFn: (request) => send<Snapshot>('POST', 'snapshots', request),
  });
}

/** Takes the snapshot's id. Its own page is not fetched again, which would only fail. */
export function useRemoveSnapshot(): Edit<unknown, string> {
  const client = useQueryClient();
  return useSingleMutation({
    mutationFn: (id) => send('DELETE', `snapshots/${encodeURIComponent(id)}`),
    onSuccess: () => void client.invalidateQueries({ queryKey: ['snapshots'] }),
  });
}

'use client';

import { BellOff, Plus } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveMute } from '@/components/api/mutations';
import { useKinds, useMutes } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Labelled } from '@/components/ui/labelled';
import { PageHeader, Panel } from '@/components/ui/panel';
import { EmptyState, InlineError, Loaded } from '@/components/ui/states';
import { Timestamp } from '@/components/ui/time';
import type { Mute } from '@/lib/api/mutes';
import { problemPath, resourcesPath } from '@/lib/dashboard/links';
import { namesKind, whyMuteIsIdle } from '@/lib/model/mutes';
import { resourceName } from '@/lib/model/selection';
import { RULE_IDS } from '@/lib/model/verdict';
import type { RuleId } from '@/lib/model/verdict';
import { ruleLabel } from '@/lib/text/wording';
import { describeReach, MuteForm } from './mute-form';
import type { MuteReach } from './mute-form';

function MuteRow({ mute }: { mute: Mute }): ReactNode {
  const { rule, problem, cluster, group, kind, namespace, name, expires, createdBy } = mute;
  const remove = useRemoveMute();
  const kinds = useKinds().data;
  const whyIdle = kinds && whyMuteIsIdle(mute, kinds);
  const named = kinds?.find((each) => kind && namesKind(kind, each))?.kind ?? kind;
  const muted = problem
    ? problemPath(problem)
    : resourcesPath({ rule, cluster, group, kind: named, namespace, name, muted: true });
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 grow basis-96 wrap-anywhere">
        <p>
          <span className="mr-1.5 font-medium">{rule ? ruleLabel(rule) : 'One problem'}</span>{' '}
          <span className="text-muted">{describeReach({ ...mute, kind: named })}</span>
        </p>
        <p className="my-0.5">“{mute.reason}”</p>
        {whyIdle && <p className="my-0.5 font-medium">This mutes nothing, because {whyIdle}.</p>}
        <p className="text-xs text-faint">
          {expires ? (
            <>
              Until <Timestamp at={expires} />
            </>
          ) : (
            'Never expires'
          )}
          {mute.from === 'dashboard' && (
            <>
              {' '}
              · added <Timestamp at={mute.createdAt} /> {createdBy && `by ${createdBy}`}
            </>
          )}
        </p>
      </div>
      <div className="flex items-center gap-2">
        <Link href={muted} data-row prefetch={false} className={buttonClass({ size: 'sm' })}>
          See what it mutes
        </Link>
        {mute.from === 'config' ? (
          <Badge>Set in the config file</Badge>
        ) : (
          <Button size="sm" disabled={remove.isPending} onClick={() => remove.mutate(mute.id)}>
            Unmute
          </Button>
        )}
      </div>
      <InlineError error={remove.error} />
    </li>
  );
}

const FIELDS = { cluster: 'Cluster', namespace: 'Namespace', kind: 'Kind', name: 'Name' };

function NewMuteForm({ onDone }: { onDone: () => void }): ReactNode {
  const [rule, setRule] = useState<RuleId>('missing-reference');
  const [reach, setReach] = useState<MuteReach>({});
  const { kind: written } = reach;
  const kinds = useKinds().data;
  const known = kinds?.find(
    (kind) =>
      written &&
      (namesKind(written, kind) ||
        [kind.plural, resourceName(kind)].includes(written.toLowerCase())),
  );
  const target = known
    ? { ...reach, kind: known.kind, group: written?.includes('.') ? known.group : undefined }
    : reach;
  const isUnknown = written && kinds && !known;
  return (
    <MuteForm
      target={{ rule, ...target }}
      refusal={
        isUnknown
          ? `No cluster has a kind called “${written}”, so this would mute nothing.`
          : undefined
      }
      onDone={onDone}
    >
      <Labelled label="Rule">
        <select
          className="field"
          value={rule}
          onChange={({ target }) => setRule(target.value as RuleId)}
        >
          {RULE_IDS.toSorted().map((id) => (
            <option key={id} value={id}>
              {ruleLabel(id)}
            </option>
          ))}
        </select>
      </Labelled>
      <div className="grid grid-cols-2 gap-4">
        {Object.entries(FIELDS).map(([field, label]) => (
          <Labelled key={field} label={label}>
            <input
              className="field"
              placeholder="Any"
              autoCapitalize="off"
              spellCheck={false}
              onChange={({ target }) =>
                setReach({ ...reach, [field]: target.value.trim() || undefined })
              }
            />
          </Labelled>
        ))}
      </div>
      <p className="rounded-md bg-sunken px-2.5 py-1.5 text-muted wrap-anywhere">
        Applies to: {describeReach(target)}
      </p>
    </MuteForm>
  );
}

function MuteList({ mutes }: { mutes: Mute[] }): ReactNode {
  if (mutes.length === 0) {
    return (
      <EmptyState title="Nothing is muted" icon={BellOff}>
        Mute a finding from the overview or its resource’s page when it is known and can wait.
      </EmptyState>
    );
  }
  return (
    <ul aria-label="Mutes" className="divide-y">
      {mutes.map((mute) => (
        <MuteRow key={mute.id} mute={mute} />
      ))}
    </ul>
  );
}

export function Mutes(): ReactNode {
  const [adding, setAdding] = useState(false);
  const close = (): void => setAdding(false);
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      New mute
    </Button>
  );
  return (
    <>
      <PageHeader title="Mutes" actions={add}>
        A muted finding leaves the overview. It is still checked, and can still be found.
      </PageHeader>
      <Panel>
        <Loaded query={useMutes()}>{(mutes) => <MuteList mutes={mutes} />}</Loaded>
      </Panel>
      <Dialog
        open={adding}
        onClose={close}
        title="New mute"
        description="It applies wherever every field that you fill in matches."
      >
        <NewMuteForm onDone={close} />
      </Dialog>
    </>
  );
}

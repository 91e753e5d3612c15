import { wordSet } from '@/lib/model/words';

/**
 * What a phase, a reason or a condition's type says. `failed` is an outright error. `lacking`
 * (something is absent or amiss) and `unready` are also said in passing, on the way to ready.
 */
export type Meaning =
  | 'failed'
  | 'lacking'
  | 'unready'
  | 'busy'
  | 'waiting'
  | 'paused'
  | 'off'
  | 'deleting'
  | 'good'
  | 'done';

/** A phrase of two or three words is written as one. */
const WORDS: Record<Meaning, ReadonlySet<string>> = {
  failed: wordSet(`
    fail fails failed failing failure failures err error errors errored erred exception fatal panic
    fault faulted faulty broken degraded stalled stuck unhealthy invalid rejected denied refused
    forbidden unauthorized unauthenticated crash crashed crashing crashloop backoff oom oomkilled
    aborted timeout timedout exceeded expired lost dead unreachable unable cannot couldnot
    conflict conflicted conflicting irreconcilable unrecoverable terminal corrupt corrupted bad
    misconfigured misconfiguration malformed unsupported incompatible unsuccessful noncompliant
    violation violated red critical revoked evicted rolledback rollbackcomplete rollbacksucceeded
    inaccessible impaired problem problems exhausted unsatisfiable illegal abnormal outofmemory
    unrepairable unusable inoperable malfunction outage killed damaged disallowed prohibited
    declined unprocessable unparsable unresolvable unresponsive nonfunctional overdue breached`),
  lacking: wordSet(`
    missing absent insufficient unresolved unschedulable mismatch disconnected offline warning warn
    blocked canceled cancelled duplicate orphaned inconsistent incorrect wrong pressure gone
    down unbound unconfigured unverified untrusted unlicensed nonexistent inadmissible alreadyexists`),
  unready: wordSet('unready unavailable partial partially yellow outdated unsynced'),
  busy: wordSet(`
    pending progressing inprogress progress waiting wait awaiting creating provisioning initializing
    initialising init uninitialized starting restarting updating upgrading downgrading installing
    deploying reconciling syncing scaling resizing rolling rollingout migrating restoring recovering
    building rebuilding rebalancing preparing processing applying configuring reconfiguring
    bootstrapping issuing renewing queued enqueued new requested submitted scheduling launching
    promoting finalizing finalising modifying pulling unpacking importing cloning uploading
    downloading validating verifying draining stopping pausing suspending resuming retrying
    remediating replacing joining connecting attaching settingup backingup notyet
    notstarted being incomplete notcomplete notcompleted notfinished failingover switchover
    synchronizing synchronising transferring copying
    shuttingdown inflight ongoing transitioning dependencynotready dependenciesnotready`),
  waiting: wordSet(`
    firstconsumer approval manualapproval requiresapproval waitingpromotion unapproved inconclusive
    approve confirmation awaitingpromotion maintenancewindow waitingforschedule
    waitingformanual manualtrigger useraction userinput pendingpopulation`),
  paused: wordSet('paused suspended unmanaged halted frozen onhold'),
  off: wordSet(`
    stopped disabled hibernated hibernating poweroff poweredoff shutdown shutoff inactive ignored
    hibernation sleeping scaledtozero scaleddown notraffic`),
  deleting: wordSet('deleting terminating uninstalling destroying deprovisioning deleteinprogress'),
  good: wordSet(`
    ready available healthy running active ok okay green up online bound established synced insync
    synchronized reconciled deployed installed provisioned created applied accepted admitted
    programmed configured connected valid validated verified stable enabled compliant initialized
    initialised uptodate resolved issued approved registered attached published promoted updated
    upgraded operational normal serving live alive exists present found allocated satisfied
    processed enforced reachable working listening watching streaming replicating monitoring
    succeeding passing idle standby released scheduled started launched allowed latest
    provided protected forwarding leading following receiving polling collecting mirroring enforcing
    errorfree conflictfree faulttolerant`),
  done: wordSet(`
    succeeded success successful successfully complete completed finished done passed restored withwarnings`),
};

/** Names of things, which say nothing although a word in them would. */
const TERMS = wordSet(`
  failuredomain failuredomains faultdomain faultdomains deadletter errorpage errorpages
  failurepolicy faultinjection`);

const MEANINGS = new Map(
  Object.entries(WORDS).flatMap(([meaning, words]) =>
    [...words].map((word): [string, Meaning] => [word, meaning as Meaning]),
  ),
);

export const isKnownPhrase = (phrase: string): boolean => MEANINGS.has(phrase) || TERMS.has(phrase);

export function meaningOfWord(word: string): Meaning | undefined {
  return MEANINGS.get(word);
}

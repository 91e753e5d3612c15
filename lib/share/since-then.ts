import type { Inbox, Problem } from '@/lib/api/overview';
import type { ApiFinding, StoredResource } from '@/lib/api/resource';
import type { Tone } from '@/lib/model/history';
import { claimText, findingKey } from '@/lib/model/verdict';

export interface Development {
  tone: Tone;
  label: string;
  text: string;
}

function missingFrom(others: ApiFinding[], findings: ApiFinding[]): ApiFinding[] {
  const keys = new Set(others.map(findingKey));
  return findings.filter((finding) => !finding.causedBy && !keys.has(findingKey(finding)));
}

/** What has changed between a snapshot and the present. Empty if nothing has. */
export function developmentsSince(then: StoredResource, now?: StoredResource): Development[] {
  if (!now) {
    return [{ tone: 'neutral', label: 'Gone', text: 'Crosscheck no longer has this resource' }];
  }
  if (now.deletedAt && !then.deletedAt) {
    if (now.isUnwatched) {
      return [{ tone: 'neutral', label: 'Not watched', text: 'The resource is no longer watched' }];
    }
    return [{ tone: 'neutral', label: 'Deleted', text: 'The resource has been deleted' }];
  }
  // A finding also closes when its source is retired, so this does not claim a repair.
  const closed = missingFrom(now.findings, then.findings).map(({ summary }): Development => {
    return { tone: 'good', label: 'Closed', text: summary };
  });
  const opened = missingFrom(then.findings, now.findings).map(({ summary }): Development => {
    return { tone: 'bad', label: 'New', text: summary };
  });
  const [before, after] = [claimText(then.claim), claimText(now.claim)];
  const text = `Reported ${before}, and now reports ${after}`;
  const restated: Development[] =
    before === after ? [] : [{ tone: 'neutral', label: 'Status', text }];
  return [...opened, ...closed, ...restated];
}

export interface ProblemsSince {
  /** Of the problems that were frozen. */
  closed: Problem[];
  open: Problem[];
  /** Those that are new, or now affect more resources. */
  worse: Problem[];
}

/** A problem's id follows its cause, which may be read differently later, so its resources count too. */
function marksOf({ id, rule, resources }: Problem): string[] {
  return [id, ...resources.map((resource) => `${rule} ${resource.id}`)];
}

/** Where the present list is cut short, a problem that is not on it is neither closed nor open. */
export function problemsSince(then: Problem[], now: Inbox): ProblemsSince {
  const finderIn = (problems: Problem[]): ((problem: Problem) => Problem | undefined) => {
    const byMark = new Map(
      problems.flatMap((problem) => marksOf(problem).map((mark) => [mark, problem])),
    );
    return (problem) =>
      marksOf(problem)
        .map((mark) => byMark.get(mark))
        .find(Boolean);
  };
  const [findThen, findNow] = [finderIn(then), finderIn(now.problems)];
  return {
    closed: now.total > now.problems.length ? [] : then.filter((problem) => !findNow(problem)),
    open: then.filter(findNow),
    worse: now.problems.filter((problem) => problem.count > (findThen(problem)?.count ?? 0)),
  };
}

import type { Choice } from '@/lib/controllers/choose-controller';
import type { Fit } from '@/lib/controllers/rbac';
import type { GroupKind } from '@/lib/model/kube';
import type { LogTarget } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import type { ControllerView } from '@/lib/rules/context';
import type { Resource } from '../objects/object-index';

/** How the reading of a controller's log stands. With nothing set, it is still being looked for. */
export interface LogAccess {
  /** It is read up to the present, so a silence in it is real. */
  covered: boolean;
  /** Its backlog is still arriving, so the last line so far may not be the last word. */
  isCatchingUp?: boolean;
  /** Why it is not read, or not whole. */
  why?: string;
}

/** What resources are judged by. When any of it changes, those of the kind are judged again. */
export interface ControllerOutlook {
  view?: ControllerView;
  logs: LogAccess;
  /** The ids of the log sources that count. */
  sources: string[];
  /** The built-in kinds that its controller may make, which are then watched beside its resources. */
  ownedKinds: GroupKind[];
}

/** What is known of who looks after one kind that has resources. */
export interface KindController {
  kind: GroupKind;
  override: KindProfile['controller'];
  statusManagers: Set<string>;
  /** Its status has been written through the `/status` subresource, which takes a permission of its own. */
  usesStatusSubresource: boolean;
  /** Whether any of its resources has reported a state. */
  reports: boolean;
  lastStatusWriteAt: Time;
  /** The resources that wait for a first status, or for an edit to be observed, and since when. */
  waiting: Map<Resource, { since: Time; isEdit: boolean }>;
  /** The best fit that each service account has had, so that losing a permission hides no controller. */
  fits: Map<string, Fit>;
  lostPermissionAt?: Time;
  /** The search terms by which it was last looked for. */
  terms: string[];
  choice?: Choice;
  outlook: ControllerOutlook;
  containers: LogTarget[];
  recheckAt?: Time;
}

/**
 * The sentences that the API server, client-go and controller-runtime write themselves. They are the
 * same under every operator, so what is read from them is declared. They are matched against text in
 * lower case.
 */
import { anyOf } from './wording';

export const EVENT_ECHO = /^(?:event\(v1\.objectreference\{|event occurred$)/;

/** What the libraries say about their own servers, throttling and Events. */
export const MACHINERY = anyOf(
  /^(?:http2?: |waited for \d|throttling request|trace\[|starting (?:eventsource|controller|workers))/,
  /^(?:server rejected|unable to write) event|reconciler returned both|watch (?:of \S+ )?ended with/,
);

/** The last words of controller-runtime's manager, and of Go's parsers of flags. */
export const EXITS = /^(?:problem running manager|flag provided but not defined|unknown flag)/;

/** Once this is logged, the controller does no work. */
export const CANNOT_RUN = anyOf(
  /leader ?election lost|stopped leading|failed to renew lease/,
  /failed to wait for .{0,80}caches? to sync|unable to sync caches|if kind is a crd, it should be installed/,
);

/** A failure of the reflector or of leader election, which both try again by themselves. */
export const LIST_OR_LEASE_FAILURE = anyOf(
  /failed to (?:list|watch) (?:\*[\w.]+:|\S+, (?:kind|resource)=)|^failed to watch(?:$|:)/,
  /error (?:retrieving (?:resource|lease) lock|initially creating leader election)|failed to (?:update|acquire|release) (?:lock|lease)/,
);

/** Why a list can never succeed, besides a refusal. */
export const UNSERVED =
  /could not find the requested resource|no matches for kind|conversion webhook|unmarshal/;

/** The object has changed meanwhile, so the controller is sure to be told of it again. */
export const CONFLICT =
  /operation cannot be fulfilled|the object has been modified|uid in precondition/;

/** Races with a cache, and hiccups of the control plane, which say nothing about the resource. */
export const TRANSIENT = anyOf(
  /" already exists(?! and| but)|context canceled|because it is being terminated|cache is not started/,
  /too old resource version|in work ?queue no longer exists|etcdserver: (?:request timed out|leader changed)/,
  /request did not complete within|https:\/\/[\d.]+:6?443\/apis?\/\S+ (?:dial tcp|http2: |unexpected eof|read tcp)/,
);

/** controller-runtime's terminal error, and the last step of client-go's work queue example. */
export const NO_MORE_RETRIES = /\bterminal error: |\bdropping .{0,200}out of the (?:work ?)?queue/;

/** The whole pass has failed. kube-rs leaves this to the operator, and its examples log it as a warning. */
export const PASS_FAILED = /^reconcil(?:e|er|iation) (?:failed|error)\b/;

/**
 * Runs the CEL expressions of profiles. As in Flux's `healthCheckExprs`, the top-level fields of the
 * object are the variables. Only the usual ones are declared, so that a misspelt name is caught when
 * the profile is loaded. Any other field is reached through `self`, as in a CRD's validation rules.
 *
 * The interpreter has no limit on cost, so two calls are added to an expression before it is parsed.
 * Each loop first pays for its items out of a budget, and `matches` uses RE2, as Kubernetes does,
 * which takes linear time. A budget, unlike a timeout, gives the same answer on a busy machine.
 */
import type * as Cel from '@marcbachmann/cel-js';
import type * as Re2 from 're2js';
import { isObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { memoised } from '@/lib/model/words';

/* eslint-disable @typescript-eslint/no-require-imports --
   Loading these two is a tenth of a small scan. Most scans need neither, and `import()` cannot be
   awaited where a status is read. */
const loadCel = (): typeof Cel => require('@marcbachmann/cel-js') as typeof Cel;
const loadRe2 = (): typeof Re2 => require('re2js') as typeof Re2;
/* eslint-enable @typescript-eslint/no-require-imports */

/** Enough to go through the largest inventory that fits in an object, and a few milliseconds' work. */
const MOST_ITEMS = 20_000;

const FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status', 'data'];

const STRING_OR_CALL =
  /[rR]'[^']*'|[rR]"[^"]*"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/\/.*|\.\s*(all|exists|exists_one|filter|map|matches)\s*\(/g;

let itemsLeft = MOST_ITEMS;
let environment: Cel.Environment | undefined;

function payFor<T extends object>(collection: T): T {
  itemsLeft -= Array.isArray(collection) ? collection.length : Object.keys(collection).length;
  if (itemsLeft < 0) throw new RangeError();
  return collection;
}

const compilePattern = memoised((pattern) => loadRe2().RE2JS.compile(pattern));

function createEnvironment(): Cel.Environment {
  const { Environment } = loadCel();
  const created = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: 1000 },
  });
  for (const name of [...FIELDS, 'self']) created.registerVariable(name, 'dyn');
  return created
    .registerFunction('list<A>.paidFor(): list<A>', payFor)
    .registerFunction('map.paidFor(): dyn', payFor)
    .registerFunction('string.matchesRE2(string): bool', (text: string, pattern: string) =>
      compilePattern(pattern).matcher(text).find(),
    );
}

function withBoundedCost(expression: string): string {
  return expression.replace(STRING_OR_CALL, (text, method: string | undefined) => {
    if (!method) return text;
    return method === 'matches' ? '.matchesRE2(' : `.paidFor().${method}(`;
  });
}

const compile = memoised((expression) =>
  (environment ??= createEnvironment()).parse(withBoundedCost(expression)),
);

/** The library follows its one line of explanation with a drawing of the source. */
const firstLineOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).split('\n')[0] ?? '';

/** Why an expression cannot be used, or undefined if it can. */
export function faultIn(expression: string): string | undefined {
  try {
    const { error, type } = compile(expression).check();
    if (error?.code === 'unknown_variable') {
      return `${firstLineOf(error)}. The variables are ${FIELDS.join(', ')}, and self for the whole object.`;
    }
    if (error) return firstLineOf(error);
    return type === 'bool' || type === 'dyn' ? undefined : `it gives ${type}, not true or false`;
  } catch (error) {
    return firstLineOf(error);
  }
}

/** JSON has one kind of number, whereas CEL keeps integers apart, as BigInt. */
function toCel(value: Json | undefined): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map(toCel);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toCel(item)]));
}

export type Outcome = boolean | { error: string };

/** Gives a function that evaluates expressions against the object, and never throws. */
export function evaluatorFor(object: KubeObject): (expression: string) => Outcome {
  let self: object | undefined;
  return (expression) => {
    itemsLeft = MOST_ITEMS;
    try {
      self ??= toCel(object) as object;
      const result: unknown = compile(expression)({ ...self, self });
      return typeof result === 'boolean' ? result : { error: 'it gave neither true nor false' };
    } catch (error) {
      const tooCostly = `it goes through more than ${MOST_ITEMS} items`;
      return { error: itemsLeft < 0 ? tooCostly : firstLineOf(error) };
    }
  };
}

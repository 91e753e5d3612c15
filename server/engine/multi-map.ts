const NONE: readonly never[] = [];

/** Several values for each key. Most keys have one, which is kept without a Set around it. */
export class MultiMap<Value extends object> {
  private readonly values = new Map<string, Value | Set<Value>>();

  add(key: string, value: Value): void {
    const existing = this.values.get(key);
    if (existing instanceof Set) existing.add(value);
    else this.values.set(key, existing && existing !== value ? new Set([existing, value]) : value);
  }

  delete(key: string, value: Value): void {
    const existing = this.values.get(key);
    if (existing instanceof Set) existing.delete(value);
    if (existing === value || (existing instanceof Set && existing.size === 0))
      this.values.delete(key);
  }

  get(key: string): readonly Value[] {
    const existing = this.values.get(key);
    if (existing === undefined) return NONE;
    return existing instanceof Set ? [...existing] : [existing];
  }

  get isEmpty(): boolean {
    return this.values.size === 0;
  }
}

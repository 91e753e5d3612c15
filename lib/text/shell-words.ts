const SAFE_IN_A_SHELL = /^[\w@%+=:,./-]+$/;

/** Names come from a cluster, and the command will be pasted into a shell. */
export function quote(word: string): string {
  return SAFE_IN_A_SHELL.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A name that begins with a dash would be read as a flag. No real object has one. */
export const asOperand = (name: string): string => name.replace(/^-+/, '');

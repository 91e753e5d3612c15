import * as z from 'zod';

const reasonSchema = z.object({
  why: z.string(),
  what: z.array(z.string()).describe('The first few things that were not checked for this reason.'),
  things: z.number().describe('How many such things there are.'),
  resources: z.number(),
  commands: z.array(z.string()).describe('The first few that collect what a capture lacks.'),
});

export const uncheckedListSchema = z.object({
  reasons: z.array(reasonSchema).describe('The commonest first.'),
});

export type UncheckedList = z.infer<typeof uncheckedListSchema>;

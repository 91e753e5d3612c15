import * as z from 'zod';
import { sourceSchema } from './overview';

export const uploadQuerySchema = z.object({
  name: z
    .string()
    .max(255)
    .regex(/^[^\p{Cc}/]+$/u, 'expected the name of a file, with no folder')
    .default('capture')
    .describe("The file's name, after which its cluster is called."),
});

const roomSchema = z.object({
  maxSize: z.number().describe('Bytes that one file may have.'),
  quota: z.number().describe('Bytes that all uploads may take in the database.'),
  used: z.number().describe("Bytes that they take, everyone's counted."),
});

export const uploadListSchema = roomSchema.extend({ sources: z.array(sourceSchema) });

export type UploadRoom = z.infer<typeof roomSchema>;
export type UploadList = z.infer<typeof uploadListSchema>;

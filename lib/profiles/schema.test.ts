import { format } from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { profileSchema } from './schema';

// After a change to the schema: npx vitest run lib/profiles --update
test('the published JSON Schema is current', async () => {
  const schema = { title: 'Crosscheck profile', ...z.toJSONSchema(profileSchema, { io: 'input' }) };
  const text = await format(JSON.stringify(schema), { parser: 'json', printWidth: 100 });
  await expect(text).toMatchFileSnapshot('../../public/profile.schema.json');
});

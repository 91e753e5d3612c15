import { expect } from '@playwright/test';
import type { Locator, Page } from '@playwright/test';
import type { ResourceList } from '@/lib/api/resource';
import type { CrosscheckProcess } from '../lab/crosscheck-process';

/** The address of the first resource that matches a filter such as `kind=Shovel&name=orders`. */
export async function resourceUrl(crosscheck: CrosscheckProcess, filter: string): Promise<string> {
  const find = async (): Promise<string | undefined> => {
    const { resources } = await crosscheck.get<ResourceList>(`resources?${filter}`);
    return resources[0]?.id;
  };
  await expect.poll(find, { message: `a resource with ${filter}` }).toBeDefined();
  return `${crosscheck.url}/r/${await find()}`;
}

export const verdictOn = (page: Page): Locator => page.getByRole('region', { name: 'Verdict' });

export const timelineOn = (page: Page): Locator =>
  page.getByRole('slider', { name: /^Timeline cursor/ });

export const paramOf = (page: Page, name: string): string | null =>
  new URL(page.url()).searchParams.get(name);

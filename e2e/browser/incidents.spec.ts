import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { startControlPlane } from '../lab/control-plane/control-plane';
import { startKubelet } from '../lab/control-plane/kubelet';
import { startCrosscheck } from '../lab/crosscheck-process';
import { timelineOn, verdictOn } from './resource-page';
import { starvePool, undoPivot } from '../lab/incidents';
import { installOperator, repeatedly, statusWith } from '../lab/operator';
import { problemRows, test, visit } from './fixtures';

// A real API server dates what it stores, so grace periods are cut short rather than waited out.
const SHORT = { grace: '2s' };
const RULES = {
  'error-logs': SHORT,
  'silent-status': SHORT,
  'false-success': SHORT,
  'competing-controllers': SHORT,
};

const sites = {};
let api;
let crosscheck;

test.beforeAll(async () => {
  const kubeconfigs = await Promise.all(
    ['bootstrap', 'management'].map(async (context) => {
      const plane = await startControlPlane();
      sites[context] = { plane, kubelet: await startKubelet(plane) };
      return plane.kubeconfig({ context });
    }),
  );
  api = sites.bootstrap.plane.api;
  const config = path.join(sites.bootstrap.plane.folder, 'crosscheck.yaml');
  writeFileSync(config, JSON.stringify({ version: 1, rules: RULES }));
  crosscheck = await startCrosscheck(
    ['--config', config, '--context', 'bootstrap', '--context', 'management'],
    {
      env: { KUBECONFIG: kubeconfigs.join(path.delimiter) },
    },
  );
  await crosscheck.ready();
});

test.afterAll(async () => {
  await crosscheck?.stop();
  for (const { plane, kubelet } of Object.values(sites)) {
    kubelet.stop();
    await plane.stop();
  }
});

test.beforeEach(({ page }) => visit(page, crosscheck.url));

const rowOf = (page, title) => problemRows(page).filter({ hasText: title });
const secret = (name, ...keys) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace: 'default' },
  stringData: Object.fromEntries(keys.map((key) => [key, 'value'])),
});

async function createWithStatus(manifest, status) {
  return api.patchStatus(await api.create(manifest), status, 'manager');
}

/** The overview is never reloaded: the resource opens in a second tab. */
async function expectIncident(page, title, lane) {
  const row = rowOf(page, title).first();
  await expect(row).toBeVisible();
  const tab = await page.context().newPage();
  await tab.goto(
    new URL(await row.locator('a[href*="/r/"]').first().getAttribute('href'), page.url()).href,
  );
  await expect(verdictOn(tab)).toContainText(title);
  await expect(timelineOn(tab)).toContainText(lane);
  await tab.close();
}

/** A row of several resources leads to the problem's page, whose tree has each one's sentence. */
async function expectProblem(page, title, sentences) {
  const row = rowOf(page, title).filter({ hasText: '2 resources' });
  const tab = await page.context().newPage();
  await tab.goto(new URL(await row.getByRole('link').getAttribute('href'), page.url()).href);
  for (const sentence of sentences)
    await expect(tab.getByRole('list', { name: 'Affected resources' })).toContainText(sentence);
  await tab.close();
}

async function expectNoFindingEver(name) {
  const { resources } = await crosscheck.get(`resources?name=${name}`);
  expect(resources).not.toEqual([]);
  for (const { id } of resources) {
    expect((await crosscheck.get(`resources/${id}/timeline`)).findings).toEqual([]);
  }
}

test('RabbitMQ: Ready over a missing Secret, and no status over logged errors', async ({
  page,
}) => {
  const operator = await installOperator(sites.bootstrap, {
    name: 'topology',
    group: 'rabbitmq.com',
    kinds: ['Shovel', 'Federation'],
  });
  const { Shovel, Federation } = operator.kinds;
  const uris = await api.create(secret('orders-uri', 'srcUri', 'destUri'));
  await createWithStatus(
    Shovel.object('orders', { spec: { uriSecret: { name: 'orders-uri' } } }),
    statusWith('Ready', 'True'),
  );
  const admitted = statusWith('Ready', 'False', {
    reason: 'FailedCreateOrUpdate',
    message: 'Secret "gone" not found',
  });
  await createWithStatus(
    Shovel.object('honest', { spec: { uriSecret: { name: 'gone' } } }),
    admitted,
  );

  await api.delete(uris);
  const missing = 'Reports Ready, but Secret default/orders-uri does not exist';
  await expectIncident(page, missing, 'Secret default/orders-uri');
  await api.create(secret('orders-uri', 'srcUri', 'destUri'));
  await expect(rowOf(page, missing)).toBeHidden();

  const federation = await api.create(Federation.object('upstream'));
  const stop = repeatedly(() =>
    operator.logAbout(federation, 'error', 'failed to retrieve cluster from reference'),
  );
  const silent = 'Reports nothing, but its controller keeps logging errors about it';
  await expectIncident(page, silent, 'Error logs');
  stop();
  await api.patchStatus(federation, statusWith('Ready', 'True'), 'manager');
  await expect(rowOf(page, 'upstream')).toBeHidden();
  await expectNoFindingEver('honest');
});

test('ephemeral namespaces: a success that never shows, and the pool that it starves', async ({
  page,
}) => {
  const { pool, stuck } = await starvePool(sites.bootstrap);
  const lost = 'Reports env-status: creating, although its controller announced success';
  const starved = 'Has 1 of 2 members ready and makes no more';
  await expectProblem(page, 'announces success', [starved, lost]);
  await api.patch(stuck, { metadata: { annotations: { 'env-status': 'ready' } } }, 'manager');
  await api.patchStatus(pool, { ready: 2, creating: 0 }, 'manager');
  await expect(rowOf(page, /ephemeral|minimal/)).toHaveCount(0);
  await expectNoFindingEver('ephemeral-sound');
});

test('Sylva: a suspension is undone, and two clusters work on one stack', async ({ page }) => {
  const { HeatStack, stack, copy } = await undoPivot(sites, crosscheck);
  const suspend = (one, value) => api.patch(one, { spec: { suspend: value } }, 'kubectl-patch');
  const deliberate = await createWithStatus(
    HeatStack.object('bastion', { spec: {} }),
    statusWith('Ready', 'True'),
  );
  await suspend(deliberate, true);
  await suspend(deliberate, false);

  const undone = 'Was suspended, but kustomize-controller undid that';
  await expectIncident(page, undone, 'Ready');

  const stop = await copy();
  await expectProblem(page, 'Two clusters are both reconciling', ['this one and bootstrap']);
  stop();
  await suspend(stack, true);
  await expect(rowOf(page, 'HeatStack')).toHaveCount(0);
  await expectNoFindingEver('bastion');
});

test('Aiven: status writes that are lost, beside an error that is honest', async ({ page }) => {
  const operator = await installOperator(sites.bootstrap, {
    name: 'aiven',
    group: 'aiven.io',
    kinds: ['Kafka', 'KafkaACL'],
  });
  const { Kafka, KafkaACL } = operator.kinds;
  const spec = { connInfoSecretTargetDisabled: true };
  const refusal = statusWith('Error', 'Unknown', {
    reason: 'CreateOrUpdate',
    message: 'the plan is not on offer',
  });
  const admitted = await createWithStatus(Kafka.object('admitted', { spec }), refusal);
  const building = await createWithStatus(Kafka.object('audit', { spec }), {
    ...statusWith('Running', 'Unknown'),
    state: 'REBUILDING',
  });
  const acl = await api.create(KafkaACL.object('readers'));
  const refused = await api.create(Kafka.object('refused', { spec }));
  for (const done of [building, acl])
    operator.logAbout(done, 'info', 'instance was successfully reconciled');
  const stop = repeatedly(() => {
    for (const kafka of [refused, admitted])
      operator.logAbout(kafka, 'error', 'unable to create or update aiven instance');
  });

  await expectIncident(
    page,
    'Reports Running=Unknown, although its controller announced success',
    'Running',
  );
  await expectIncident(
    page,
    'Reports nothing, although its controller announced success',
    'False success',
  );
  await expectIncident(
    page,
    'Reports nothing, but its controller keeps logging errors',
    'Error logs',
  );
  await expect(rowOf(page, 'the plan is not on offer')).toContainText(/honest/i);
  stop();
  for (const mended of [building, acl, refused]) {
    await api.patchStatus(
      mended,
      { ...statusWith('Running', 'True'), state: 'RUNNING' },
      'manager',
    );
  }
  await expect(rowOf(page, /audit|readers|refused/)).toHaveCount(0);
  await expectNoFindingEver('admitted');
});

test('an operator that no profile knows: its controller is found, and its errors are a finding', async ({
  page,
}) => {
  const operator = await installOperator(sites.bootstrap, {
    name: 'keeper',
    group: 'apiary.example',
    kinds: ['Hive'],
  });
  const hive = await createWithStatus(operator.kinds.Hive.object('orchard'), { phase: 'Active' });
  const stop = repeatedly(() => operator.logAbout(hive, 'error', 'the queen cannot be reached'));

  const title = 'Reports phase: Active, but its controller keeps logging errors about it';
  await expectIncident(page, title, 'phase');
  const [{ id }] = (await crosscheck.get('resources?name=orchard')).resources;
  expect((await crosscheck.get(`resources/${id}`)).controller).toMatchObject({
    name: 'keeper',
    why: expect.stringContaining('may update hives/status'),
  });
  stop();
  operator.logAbout(hive, 'info', 'Successfully reconciled');
  await expect(rowOf(page, title)).toBeHidden();
});

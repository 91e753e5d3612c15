import { expect, it } from 'vitest';
import { selects } from './selection';

const shovel = { group: 'rabbitmq.com', plural: 'shovels' };
const bucket = { group: 'source.toolkit.fluxcd.io', plural: 'buckets' };

it.each([
  [[], [], [shovel, bucket]],
  [['rabbitmq.com'], [], [shovel]],
  [['Shovels.rabbitmq.com'], [], [shovel]],
  [['queues.rabbitmq.com'], [], []],
  [['fluxcd.io'], [], []],
  [['*.fluxcd.io'], [], [bucket]],
  [['*.toolkit.*', 'sho*'], [], [shovel, bucket]],
  [['rabbitmq.com*com'], [], []],
  [['rabbitmq?com'], [], []],
  [[], ['rabbitmq.com'], [bucket]],
  [['*'], ['buckets.*'], [shovel]],
])('selects %j less %j', (select, exclude, expected) => {
  expect([shovel, bucket].filter((kind) => selects({ select, exclude }, kind))).toEqual(expected);
});

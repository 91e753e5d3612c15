import { expect, test } from 'vitest';
import { matchesLabels, parseLabelSelector } from './label-selector';

const labels = { team: 'a', 'app.example.com/tier': 'web', empty: '' };

test.each([
  ['', true],
  ['team=a', true],
  ['team == a , app.example.com/tier=web', true],
  ['team=b', false],
  ['team!=b', true],
  ['owner!=b', true],
  ['team', true],
  ['!team', false],
  ['!owner', true],
  ['constructor', false],
  ['empty=', true],
  ['team in (b, a),empty', true],
  ['team notin (a,b)', false],
  ['owner notin (a)', true],
])('%j matches: %s', (selector, expected) => {
  expect(matchesLabels(parseLabelSelector(selector), labels)).toBe(expected);
});

test.each(['=a', 'team=a,', 'team in (a', 'team=a b', 'team>1', '!team=a'])(
  '%j is malformed',
  (selector) => {
    expect(parseLabelSelector(selector)).toBeUndefined();
  },
);
